// Package signal lets portable programs ask for signals. A chip never gets one.
package signal

import (
	"context"
	"os"
)

func Notify(c chan<- os.Signal, signals ...os.Signal) {}
func Stop(c chan<- os.Signal)                         {}
func Ignore(signals ...os.Signal)                     {}
func Reset(signals ...os.Signal)                      {}
func Ignored(signal os.Signal) bool                   { return false }

func NotifyContext(parent context.Context, signals ...os.Signal) (context.Context, context.CancelFunc) {
	return context.WithCancel(parent)
}
