// Package alsa is a gomidi driver for Linux's ALSA sequencer. It talks to the
// kernel directly, so it needs neither cgo nor libasound.
package alsa
