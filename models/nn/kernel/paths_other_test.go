//go:build !amd64 || purego

package kernel

import "testing"

func onEveryPath(t *testing.T, test func(*testing.T)) { t.Run("go", test) }
