package train

import "testing"

func TestACeilingIsThePrecisionOfFirmAnswers(t *testing.T) {
	overconfident := []answer{{0.99, 1}, {0.98, 1}, {0.97, -1}, {0.9, 1}, {0.6, -1}}
	if got := ceiling(overconfident); got != 0.75 {
		t.Errorf("three of four firm answers are right, and the ceiling is %v", got)
	}
	if got := ceiling([]answer{{1, 1}, {0.9, 1}}); got != 1 {
		t.Errorf("all answers are right, and the ceiling is %v", got)
	}
}
