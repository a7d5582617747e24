//go:build !threads

package main

func coreCount() int { return 1 }

func startThreads() {}

func wakeThread(uint32) { panic("this build has no threads") }

func startOnThread(f func()) { go f() }

func shareHeapMutex() {}
