// Package net has Go's addresses, its interfaces for connections, and Pipe. It has no network behind it.
package net

import (
	"errors"
	"time"
)

type Addr interface {
	Network() string
	String() string
}

type Conn interface {
	Read(b []byte) (n int, err error)
	Write(b []byte) (n int, err error)
	Close() error
	LocalAddr() Addr
	RemoteAddr() Addr
	SetDeadline(t time.Time) error
	SetReadDeadline(t time.Time) error
	SetWriteDeadline(t time.Time) error
}

type Listener interface {
	Accept() (Conn, error)
	Close() error
	Addr() Addr
}

type Error interface {
	error
	Timeout() bool
	Temporary() bool
}

var ErrClosed = errors.New("use of closed network connection")

// OpError is the failure of an operation on a connection.
type OpError struct {
	Op, Net      string
	Source, Addr Addr
	Err          error
}

func (e *OpError) Error() string {
	text, separator := e.Op, " "
	if e.Net != "" {
		text += " " + e.Net
	}
	if e.Source != nil {
		text, separator = text+" "+e.Source.String(), "->"
	}
	if e.Addr != nil {
		text += separator + e.Addr.String()
	}
	return text + ": " + e.Err.Error()
}

func (e *OpError) Unwrap() error { return e.Err }

func (e *OpError) Timeout() bool {
	cause, ok := e.Err.(Error)
	return ok && cause.Timeout()
}

func (e *OpError) Temporary() bool {
	cause, ok := e.Err.(Error)
	return ok && cause.Temporary()
}

// ParseError reports text that is no address of the type.
type ParseError struct{ Type, Text string }

func (e *ParseError) Error() string { return "invalid " + e.Type + ": " + e.Text }
func (*ParseError) Timeout() bool   { return false }
func (*ParseError) Temporary() bool { return false }

// AddrError says what is wrong with an address.
type AddrError struct{ Err, Addr string }

func (e *AddrError) Error() string {
	if e.Addr == "" {
		return e.Err
	}
	return "address " + e.Addr + ": " + e.Err
}

func (*AddrError) Timeout() bool   { return false }
func (*AddrError) Temporary() bool { return false }
