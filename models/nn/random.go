package nn

import "math/rand/v2"

// Between draws evenly from low up to high, for varying training examples.
func Between(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }
