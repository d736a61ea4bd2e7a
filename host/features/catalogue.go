package features

// Catalogue lists every feature, older versions before newer ones.
var Catalogue = []*Feature{
	&eventsFeature,
	&notesFeature,
	&soundingFeature,
	&melodyFeature,
	&bassFeature,

	&chromaFeature,
	&bassChromaFeature,
	&keyFeature,

	&tracksFeature,

	&melFeature,
	&semitonesFeature,
	&audioChromaFeature,
}
