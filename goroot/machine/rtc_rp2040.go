//go:build rp2040

package machine

import (
	"errors"
	"runtime/interrupt"
)

var (
	ErrRtcDelayTooSmall = errors.New("machine: the alarm's delay is under a second")
	ErrRtcDelayTooLarge = errors.New("machine: the alarm's delay is over a day")
)

type rtc struct {
	callback func()
	period   uint32 // in seconds, or 0 for once
	left     uint32 // the seconds that come after `due`
	due      uint32 // in the timer's microseconds
}

// RTC calls a function after a number of seconds. It uses the timer's alarm 3, which runs from the same crystal
// as the calendar does, and leaves the calendar to the program.
var RTC = &rtc{}

const (
	rtcAlarm         = 3
	timerAlarm       = 0x40054010 + 4*rtcAlarm
	timerArmed       = 0x40054020
	timerNow         = 0x40054028
	timerEvents      = 0x40054034
	timerEnableEvent = 0x40056038
)

// SetInterrupt calls callback after delay seconds, in place of any earlier one, and again and again if repeat is
// set. A delay of 0 ends that. The callback runs in an interrupt handler, so it must not wait or allocate.
func (r *rtc) SetInterrupt(delay uint32, repeat bool, callback func()) error {
	if delay > 24*60*60 {
		return ErrRtcDelayTooLarge
	}
	state := interrupt.Disable()
	register(timerArmed).Set(1 << rtcAlarm)
	register(timerEvents).Set(1 << rtcAlarm)
	if delay != 0 && callback != nil {
		*r = rtc{callback: callback, left: delay, due: register(timerNow).Get()}
		if repeat {
			r.period = delay
		}
		r.arm()
		register(timerEnableEvent).Set(1 << rtcAlarm)
		interrupt.New(rtcAlarm, RTC.ring).Enable()
	}
	interrupt.Restore(state)
	return nil
}

// The alarm has 32 bits, so a long delay goes in steps. It compares for equality, so a moment that a slow
// callback has let pass is put off a little.
func (r *rtc) arm() {
	step := min(r.left, 2000)
	r.left -= step
	r.due += step * 1e6
	if soon := register(timerNow).Get() + 100; int32(r.due-soon) < 0 {
		r.due = soon
	}
	register(timerAlarm).Set(r.due)
}

func (r *rtc) ring(interrupt.Interrupt) {
	if !register(timerEvents).HasBits(1 << rtcAlarm) {
		return
	}
	register(timerEvents).Set(1 << rtcAlarm)
	ended := r.left == 0
	if ended {
		r.left = r.period
	}
	if r.left != 0 {
		r.arm()
	}
	if ended {
		r.callback()
	}
}
