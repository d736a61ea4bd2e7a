package nn

import (
	"fmt"

	"gonum.org/v1/gonum/blas"

	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// A Matrix is a view of Rows·Cols numbers, row after row. A batch has an
// example in each row. Copies of a Matrix share its numbers.
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{rows, cols, make([]float32, rows*cols)}
}

// Vector views x as a matrix of one row.
func Vector(x []float32) Matrix { return Matrix{1, len(x), x} }

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

// Slice views the rows from first up to, but without, end.
func (m Matrix) Slice(first, end int) Matrix {
	return Matrix{end - first, m.Cols, m.Data[first*m.Cols : end*m.Cols]}
}

// Reshape views the same numbers in another shape. It panics if their count differs.
func (m Matrix) Reshape(rows, cols int) Matrix {
	Vector(m.Data).mustBe(1, rows*cols)
	return Matrix{rows, cols, m.Data}
}

// Resize gives m a shape, allocating only to grow. Its numbers are then unspecified.
func (m *Matrix) Resize(rows, cols int) {
	n := rows * cols
	if n > cap(m.Data) {
		m.Data = make([]float32, n, max(n, cap(m.Data)*5/4))
	}
	m.Rows, m.Cols, m.Data = rows, cols, m.Data[:n]
}

// Reset is Resize, with every number zero.
func (m *Matrix) Reset(rows, cols int) {
	m.Resize(rows, cols)
	clear(m.Data)
}

// Join makes m a copy of the parts side by side. They must have as many rows as each other.
func (m *Matrix) Join(parts ...Matrix) {
	cols := 0
	for _, part := range parts {
		part.mustBe(parts[0].Rows, part.Cols)
		cols += part.Cols
	}
	m.Resize(parts[0].Rows, cols)
	for i := range m.Rows {
		row := m.Row(i)
		for _, part := range parts {
			row = row[copy(row, part.Row(i)):]
		}
	}
}

// Columns makes m a copy of the columns of src from first up to, but without, end.
func (m *Matrix) Columns(src Matrix, first, end int) {
	m.Resize(src.Rows, end-first)
	for i := range m.Rows {
		copy(m.Row(i), src.Row(i)[first:end])
	}
}

// Transpose makes m the transpose of src.
func (m *Matrix) Transpose(src Matrix) {
	m.Resize(src.Cols, src.Rows)
	kernel.Transpose(m.Data, src.Data, src.Rows, src.Cols, src.Cols)
}

// Repeat makes m that many copies of a row.
func (m *Matrix) Repeat(row []float32, rows int) {
	m.Resize(rows, len(row))
	for done := copy(m.Data, row); done < len(m.Data); {
		done += copy(m.Data[done:], m.Data[:done])
	}
}

// AddRows adds every row of m to dst.
func AddRows(dst []float32, m Matrix) {
	Vector(dst).mustBe(1, m.Cols)
	kernel.AddBlock(dst, 0, m.Data, m.Cols, m.Rows, m.Cols)
}

// MulAdd adds a·b to dst. Like its two variants, it panics if the shapes do not fit.
func MulAdd(dst, a, b Matrix) {
	a.mustBe(dst.Rows, b.Rows)
	b.mustBe(a.Cols, dst.Cols)
	multiply(dst, blas.NoTrans, a, blas.NoTrans, b, a.Cols)
}

// MulAddAT adds aᵀ·b to dst.
func MulAddAT(dst, a, b Matrix) {
	a.mustBe(b.Rows, dst.Rows)
	b.mustBe(a.Rows, dst.Cols)
	multiply(dst, blas.Trans, a, blas.NoTrans, b, a.Rows)
}

// MulAddBT adds a·bᵀ to dst.
func MulAddBT(dst, a, b Matrix) {
	a.mustBe(dst.Rows, b.Cols)
	b.mustBe(dst.Cols, a.Cols)
	multiply(dst, blas.NoTrans, a, blas.Trans, b, a.Cols)
}

func multiply(dst Matrix, tA blas.Transpose, a Matrix, tB blas.Transpose, b Matrix, depth int) {
	if len(dst.Data) > 0 && depth > 0 {
		kernel.BLAS{}.Sgemm(tA, tB, dst.Rows, dst.Cols, depth, 1, a.Data, a.Cols, b.Data, b.Cols, 1, dst.Data, dst.Cols)
	}
}

func (m Matrix) mustBe(rows, cols int) {
	if m.Rows != rows || m.Cols != cols {
		panic(shapeError{m.Rows, m.Cols, rows, cols})
	}
}

type shapeError struct{ rows, cols, wantRows, wantCols int }

func (e shapeError) Error() string {
	return fmt.Sprintf("nn: a matrix is %d by %d where %d by %d is needed", e.rows, e.cols, e.wantRows, e.wantCols)
}
