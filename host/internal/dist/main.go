// Command dist writes the release archives and their checksums. Run it from the top of the checkout.
//
//	go run ./host/internal/dist FOLDER linux/amd64 linux/amd64/static windows/arm64 ...
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/tutti-midi/tutti/host/sdk"
)

var (
	programs  = []string{"./host/cmd/...", "./plugins/..."}
	documents = []string{
		"README.md", "CHANGELOG.md", "LICENSE", "docs/*", "models/*/README.md", "models/*/*/README.md",
		"host/features/README.md", "examples/tunes/*.mid", "examples/library/*.go", "host/sdk/wire/*.proto",
		"datasets/README.md", "datasets/*.csv.gz",
		"examples/plugins/tutti-*/*.go", "examples/plugins/tutti-*/*.py", "examples/plugins/tutti-*/*.md",
		"examples/plugins/tutti-*/*.txt",
	}
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: dist FOLDER OS/ARCH...")
	}
	if err := release(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func release(folder string, platforms []string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		t, err := newTarget(platform)
		if err != nil {
			log.Printf("no archive for %s: %v", platform, err)
			continue
		}
		name, archive, limits, err := t.archive()
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), archive, 0o666); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Printf("%-44s %s", filepath.Join(folder, name), limits)
	}
	if sums == nil {
		return errors.New("no archive was written")
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o666)
}

func (t target) archive() (name string, data []byte, limits string, err error) {
	stage, err := os.MkdirTemp("", "tutti-dist")
	if err != nil {
		return "", nil, "", err
	}
	defer os.RemoveAll(stage)
	name = fmt.Sprintf("tutti-%s-%s", sdk.Version, t)
	if err := t.fill(filepath.Join(stage, name)); err != nil {
		return "", nil, "", err
	}
	limits = t.limits(filepath.Join(stage, name, "bin", "tutti"))
	var packed bytes.Buffer
	if t.os == "windows" {
		name, err = name+".zip", writeZip(&packed, os.DirFS(stage))
	} else {
		name, err = name+".tar.gz", writeTarGz(&packed, os.DirFS(stage))
	}
	return name, packed.Bytes(), limits, err
}

// fill puts the executables and all that goes with them in a folder.
func (t target) fill(folder string) error {
	build := []string{"build", "-trimpath", "-ldflags=" + t.linkerFlags(), "-o",
		filepath.Join(folder, "bin") + string(filepath.Separator)}
	if _, err := t.goTool(append(build, programs...)...); err != nil {
		return err
	}
	for _, pattern := range documents {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			if err := copyFile(filepath.Join(folder, path), path); err != nil {
				return err
			}
		}
	}
	licences, err := t.licences()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "THIRD-PARTY-LICENSES.txt"), licences, 0o666)
}

func copyFile(to, from string) error {
	data, err := os.ReadFile(from)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(to), 0o777)
	}
	if err == nil {
		err = os.WriteFile(to, data, 0o666)
	}
	return err
}
