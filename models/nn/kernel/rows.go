package kernel

// SumRows sets dst to the sum of some rows of a table whose rows are as long as
// dst. It is quickest if that length is a multiple of 64, and panics if the
// table lacks a row.
func SumRows(dst, table []float32, rows []int32) {
	width := len(dst)
	if fitsRegisters(width, table, rows) {
		sumRows(dst, table, rows)
		return
	}
	clear(dst)
	for _, row := range rows {
		Add(dst, dst, table[int(row)*width:])
	}
}

// AddToRows adds x to some rows of a table. It is the reverse of [SumRows].
func AddToRows(table, x []float32, rows []int32) {
	width := len(x)
	if fitsRegisters(width, table, rows) {
		addToRows(x, table, rows)
		return
	}
	for _, row := range rows {
		dst := table[int(row)*width:][:width:width]
		Add(dst, dst, x)
	}
}

// fitsRegisters reports whether the assembly can do the work. It checks no bounds itself.
func fitsRegisters(width int, table []float32, rows []int32) bool {
	if !vectorised || width == 0 || width%64 != 0 || len(rows) == 0 {
		return false
	}
	var last uint32
	for _, row := range rows {
		last = max(last, uint32(row))
	}
	return (int(last)+1)*width <= len(table)
}
