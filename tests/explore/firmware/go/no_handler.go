//go:build !handlers

package main

// Nothing could cut into these. Leaving them out also gives the kernel's paths for programs without select.
var channelScenarios, selectScenarios, syncScenarios, heapScenarios, valueRaces, timerRaces []scenario

func startHandler() {}
