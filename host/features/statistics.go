package features

import "math"

// share divides, and returns 0 if the whole is not positive.
func share(part, whole float64) float32 {
	if whole <= 0 {
		return 0
	}
	return float32(part / whole)
}

// putNormalised writes each count's share of their total, and returns the rest of the row.
func putNormalised(row []float32, counts []float64) []float32 {
	total := 0.0
	for _, count := range counts {
		total += count
	}
	for i, count := range counts {
		row[i] = share(count, total)
	}
	return row[len(counts):]
}

// moments gives the mean and standard deviation of values without keeping them. Both are 0 if there are none.
type moments struct{ count, sum, squares float64 }

func (m *moments) add(value float64) { m.addWeighted(value, 1) }

func (m *moments) addWeighted(value, weight float64) {
	m.count += weight
	m.sum += weight * value
	m.squares += weight * value * value
}

func (m *moments) merge(other moments) {
	m.count += other.count
	m.sum += other.sum
	m.squares += other.squares
}

func (m *moments) mean() float32 { return share(m.sum, m.count) }

func (m *moments) stdDev() float32 {
	return share(math.Sqrt(max(m.count*m.squares-m.sum*m.sum, 0)), m.count)
}
