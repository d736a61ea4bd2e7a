//go:build !linux

package tuning

func scheduleAsBatch() {}
