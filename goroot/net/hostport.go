package net

import "strings"

// JoinHostPort puts brackets around a host that has a colon, as an IPv6 address does.
func JoinHostPort(host, port string) string {
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	return host + ":" + port
}

// SplitHostPort undoes JoinHostPort.
func SplitHostPort(address string) (host, port string, err error) {
	colon := strings.LastIndexByte(address, ':')
	if colon < 0 || strings.HasPrefix(address, "[") && colon < strings.IndexByte(address, ']') {
		return "", "", &AddrError{"missing port in address", address}
	}
	host, port = address[:colon], address[colon+1:]
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		host = host[1 : len(host)-1]
	} else if strings.Contains(host, ":") {
		return "", "", &AddrError{"too many colons in address", address}
	}
	if strings.ContainsAny(host+port, "[]") {
		return "", "", &AddrError{"misplaced bracket in address", address}
	}
	return host, port, nil
}
