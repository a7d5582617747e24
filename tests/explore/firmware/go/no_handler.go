//go:build !handlers

package main

// Nothing could cut into these.
var channelScenarios, selectScenarios, syncScenarios, heapScenarios, valueRaces, timerRaces []scenario

func startHandler() {}
