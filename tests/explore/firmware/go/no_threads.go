//go:build !threads

package main

func startThreads() {}

func wakeThread(uint32) { panic("this build has no threads") }

func startOnThread(f func()) { go f() }

func shareHeapMutex() {}
