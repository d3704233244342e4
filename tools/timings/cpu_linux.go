package main

import (
	"time"

	"golang.org/x/sys/unix"
)

// cpuTime is the user and system time of all the threads of a running process.
func cpuTime(pid int) (time.Duration, error) {
	var t unix.Timespec
	err := unix.ClockGettime(int32(^pid<<3|2), &t) // the clock that clock_getcpuclockid(3) gives
	return time.Duration(t.Nano()), err
}
