package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRowsOfATable(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 1))
		for _, width := range []int{1, 24, 64, 192} {
			for _, rows := range [][]int32{nil, {4}, {0, 3, 3, 1, 4}} {
				table, x := random(rng, 5*width), random(rng, width)
				sum, added := make([]float32, width), slices.Clone(table)
				for _, row := range rows {
					for i := range width {
						sum[i] += table[int(row)*width+i]
						added[int(row)*width+i] += x[i]
					}
				}
				got := slices.Clone(x)
				SumRows(got, table, rows)
				mustBeNear(t, "SumRows", got, sum, elementTolerance)
				AddToRows(table, x, rows)
				mustBeNear(t, "AddToRows", table, added, elementTolerance)
			}
		}
	})
}

func TestARowOutsideTheTablePanics(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, row := range []int32{-1, 2} {
			func() {
				defer func() {
					if recover() == nil {
						t.Errorf("row %d of 2 did not panic", row)
					}
				}()
				SumRows(make([]float32, 64), make([]float32, 128), []int32{row})
			}()
		}
	})
}
