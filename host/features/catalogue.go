package features

// Catalogue lists every feature, older versions before newer ones.
var Catalogue = []*Feature{
	&eventsFeature,
	&notesFeature,
	&soundingFeature,
	&melodyFeature,
	&melody2Feature,
	&bassFeature,
	&beatFeature,
	&phrasesFeature,
	&phrases2Feature,

	&chromaFeature,
	&bassChromaFeature,
	&keyFeature,
	&intervalsFeature,
	&rhythmFeature,
	&textureFeature,
	&tempoFeature,
	&metreFeature,
	&pitchFeature,
	&instrumentsFeature,

	&tracksFeature,
	&gridFeature,
	&tempoMapFeature,
	&partsFeature,
	&rolesFeature,

	&samplesFeature,
	&melFeature,
	&semitonesFeature,
	&semitones2Feature,
	&audioChromaFeature,
	&f0Feature,
	&soloNotesFeature,
	&soundKindFeature,

	&levelFeature,
	&mfccFeature,
	&spectrumFeature,
	&onsetsFeature,
	&modulationFeature,
	&tonalityFeature,
	&harmonyFeature,
	&contourFeature,
}
