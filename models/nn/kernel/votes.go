package kernel

// VoteWidth is the length of a vote: a short row, with a weight for each head of an attention.
const VoteWidth = 8

const outsideTable = "kernel: an index is outside the table"

// CastVotes adds each row i to the table's row indices[i]. To add one row to many, see [Scatter].
func CastVotes(table []float32, indices []uint16, rows []float32) {
	rows = rows[: VoteWidth*len(indices) : len(rows)]
	if !vectorised {
		for i, index := range indices {
			addRow(table[VoteWidth*int(index):], rows[VoteWidth*i:])
		}
	} else if !castVotes(table, indices, rows) {
		panic(outsideTable)
	}
}

// ReadVotes adds the table's row indices[i] to each row i.
func ReadVotes(rows, table []float32, indices []uint16) {
	rows = rows[: VoteWidth*len(indices) : len(rows)]
	if !vectorised {
		for i, index := range indices {
			addRow(rows[VoteWidth*i:], table[VoteWidth*int(index):])
		}
	} else if !readVotes(table, indices, rows) {
		panic(outsideTable)
	}
}

func addRow(dst, src []float32) {
	row := (*[VoteWidth]float32)(dst)
	for i, v := range (*[VoteWidth]float32)(src) {
		row[i] += v
	}
}
