package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCastAndReadVotes(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 1))
		for _, indices := range [][]uint16{nil, {4}, {0, 4, 4, 2, 0, 1}} {
			table, rows := random(rng, 5*VoteWidth), random(rng, 7*VoteWidth)
			wantTable, wantRows := slices.Clone(table), slices.Clone(rows)
			for i := range len(indices) * VoteWidth {
				j := int(indices[i/VoteWidth])*VoteWidth + i%VoteWidth
				wantTable[j] += rows[i]
				wantRows[i] += table[j]
			}
			gathered := slices.Clone(rows)
			ReadVotes(gathered, table, indices)
			CastVotes(table, indices, rows)
			mustBeNear(t, "ReadVotes", gathered, wantRows, 0)
			mustBeNear(t, "CastVotes", table, wantTable, 0)
		}
		defer func() {
			if recover() == nil {
				t.Error("an index past the table did not panic")
			}
		}()
		CastVotes(make([]float32, 2*VoteWidth-1), []uint16{1}, make([]float32, VoteWidth))
	})
}
