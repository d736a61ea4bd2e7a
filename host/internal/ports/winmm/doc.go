// Package winmm is a gomidi driver for Windows' multimedia library. It calls
// winmm.dll directly, so it needs no cgo.
package winmm
