//go:build !selects

package main

// Channels take short cuts in a program that has no select.
var selectsAlone []scenario
