//go:build !amd64 || purego

package kernel

const vectorised = false

// These stand in for the assembly, so that the package compiles. Nothing calls them.

const noAssembly = "kernel: no assembly for this processor"

func tileSize() (_, _, _ int)                { panic(noAssembly) }
func tile(_ *product)                        { panic(noAssembly) }
func row(_ *product)                         { panic(noAssembly) }
func add(_, _, _ []float32)                  { panic(noAssembly) }
func addScaled(_, _, _ []float32, _ float32) { panic(noAssembly) }
func mul(_, _, _ []float32)                  { panic(noAssembly) }
func affine(_, _ []float32, _, _ float32)    { panic(noAssembly) }
func maximum(_, _, _ []float32)              { panic(noAssembly) }
func sqrt(_, _ []float32)                    { panic(noAssembly) }
func dot(_, _ []float32) float32             { panic(noAssembly) }
func sum(_ []float32) float32                { panic(noAssembly) }
func greatest(_ []float32) float32           { panic(noAssembly) }
func adam(_, _, _, _ []float32, _ *AdamStep) { panic(noAssembly) }
func exp(_, _ []float32)                     { panic(noAssembly) }
func log(_, _ []float32)                     { panic(noAssembly) }
func logistic(_, _ []float32)                { panic(noAssembly) }
func tanh(_, _ []float32)                    { panic(noAssembly) }
func relu(_, _ []float32)                    { panic(noAssembly) }
func logisticGrad(_, _, _ []float32)         { panic(noAssembly) }
func tanhGrad(_, _, _ []float32)             { panic(noAssembly) }
func reluGrad(_, _, _ []float32)             { panic(noAssembly) }
func transpose8(_, _ *float32, _, _ int)     { panic(noAssembly) }
func gather(_ *selection)                    { panic(noAssembly) }
func scatter(_ *selection)                   { panic(noAssembly) }

func div(_, _, _ []float32)                               { panic(noAssembly) }
func blend(_, _, _ []float32, _, _ float32)               { panic(noAssembly) }
func approach(_, _, _, _ []float32)                       { panic(noAssembly) }
func tent(_, _ []float32, _, _, _ float32)                { panic(noAssembly) }
func castVotes(_ []float32, _ []uint16, _ []float32) bool { panic(noAssembly) }
func readVotes(_ []float32, _ []uint16, _ []float32) bool { panic(noAssembly) }
func addBlock(_, _ *float32, _, _, _, _ int)              { panic(noAssembly) }

func exchange(_ [][4]float32, _, _ []float32, _ int, _, _ *[4]float32) { panic(noAssembly) }
