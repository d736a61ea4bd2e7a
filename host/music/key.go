package music

// Key is a major or minor key.
type Key struct {
	Tonic PitchClass
	Minor bool
}

// KeyCount is the number of keys.
const KeyCount = 24

// KeyAt returns the key with the given Index.
func KeyAt(index int) Key { return Key{Tonic: PitchClass(index % 12), Minor: index >= 12} }

// Index numbers the major keys 0 to 11 and the minor keys 12 to 23, from C.
func (k Key) Index() int {
	if k.Minor {
		return 12 + int(k.Tonic)
	}
	return int(k.Tonic)
}

// String returns the key's label, such as "F#:min".
func (k Key) String() string {
	if k.Minor {
		return k.Tonic.String() + ":min"
	}
	return k.Tonic.String() + ":maj"
}
