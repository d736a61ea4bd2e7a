// Package tutti holds the source that tutti plugins new unpacks, so that a plugin
// builds against the very code that the installed tutti was built from.
//
// To write a plugin, start at package host/sdk. To use tutti as a library, start at host/engine.
package tutti

import "embed"

// Source has the host's public packages, the packages that models share, the Python helper and the example plugins.
//
//go:embed LICENSE go.mod go.sum
//go:embed host/*/*.go host/features/*.json host/sdk/*/*.go host/sdk/wire/*.proto host/sdk/python/*.py
//go:embed host/internal/contract host/internal/jsontext host/internal/spool host/internal/tuning
//go:embed models/augment models/dataset models/metrics models/monitor models/nn/*.go models/nn/kernel
//go:embed models/internal/parallel
//go:embed examples/plugins/*/README.md examples/plugins/*/.gitignore examples/plugins/*/*.go
//go:embed examples/plugins/*/plugin.py examples/plugins/*/test_plugin.py
//go:embed examples/plugins/*/train.py examples/plugins/*/make_model.py examples/plugins/*/requirements.txt
var Source embed.FS
