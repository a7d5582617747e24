// A package has a name.
package _ // error 9: invalid package name _ [package-name]
