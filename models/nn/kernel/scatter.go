package kernel

// RowWidth is the length of the rows that [ScatterRows] and [GatherRows] move.
const RowWidth = 8

const outsideTable = "kernel: an index is outside the table"

// ScatterRows adds each row i to the table's row indices[i].
func ScatterRows(table []float32, indices []uint16, rows []float32) {
	rows = rows[: RowWidth*len(indices) : len(rows)]
	if !vectorised {
		for i, index := range indices {
			addRow(table[RowWidth*int(index):], rows[RowWidth*i:])
		}
	} else if !scatterRows(table, indices, rows) {
		panic(outsideTable)
	}
}

// GatherRows adds the table's row indices[i] to each row i.
func GatherRows(rows, table []float32, indices []uint16) {
	rows = rows[: RowWidth*len(indices) : len(rows)]
	if !vectorised {
		for i, index := range indices {
			addRow(rows[RowWidth*i:], table[RowWidth*int(index):])
		}
	} else if !gatherRows(table, indices, rows) {
		panic(outsideTable)
	}
}

func addRow(dst, src []float32) {
	row := (*[RowWidth]float32)(dst)
	for i, v := range (*[RowWidth]float32)(src) {
		row[i] += v
	}
}
