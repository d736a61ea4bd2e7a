//go:build !purego

package kernel

import "testing"

// onEveryPath runs a test with each set of instructions that this processor has.
func onEveryPath(t *testing.T, test func(*testing.T)) {
	hasAVX2, hasAVX512 := vectorised, wide
	defer func() { vectorised, wide = hasAVX2, hasAVX512 }()
	for _, path := range []struct {
		name                        string
		available, vectorised, wide bool
	}{{"go", true, false, false}, {"avx2", hasAVX2, true, false}, {"avx512", hasAVX512, true, true}} {
		if path.available {
			vectorised, wide = path.vectorised, path.wide
			t.Run(path.name, test)
		}
	}
}
