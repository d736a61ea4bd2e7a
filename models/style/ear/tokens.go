package ear

// Token is one fact about a moment. Tokens count from 0 to Vocabulary.
type Token = int32

// A field is a run of tokens that answer one question. Most answer two or
// three at once, and then the last answer varies fastest.
type field struct {
	first Token
	size  int
}

var (
	fields uint8
	owners []uint8 // the number of each token's field
)

func newField(size int) field {
	f := field{Token(len(owners)), size}
	for range size {
		owners = append(owners, fields)
	}
	fields++
	return f
}

// Vocabulary returns the number of tokens.
func Vocabulary() int { return len(owners) }

// FieldOf numbers the question that a token answers, from 0 to 63 at most.
func FieldOf(token Token) int { return int(owners[token]) }

func (e *Ear) say(f field, answer int) {
	e.moment.Tokens = append(e.moment.Tokens, f.first+Token(answer))
}

// mix hashes a number. The high bits are the good ones.
func mix(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	return (x ^ x>>32) * 0xd6e8feb86659fd93
}

// A trail holds a line's last eight values, a byte each, with the latest lowest.
type trail uint64

func (t *trail) push(value int) { *t = *t<<8 | trail(uint8(value)) }

// at returns the value so many places before the latest.
func (t trail) at(back int) int { return int(int8(t >> (8 * back))) }
