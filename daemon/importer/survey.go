package importer

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"inquest/internal/model"
)

// File is a file to import, and what it was found to be.
type File struct {
	Path string

	size     int64
	modified time.Time
	inFolder bool
	// stream is the content of a pipe, which can be opened only once.
	stream *content

	problem   error
	command   string // that exports a better file
	format    model.Format
	rank      int       // of the format
	begins    time.Time // of a file of a model.RotatedFormat
	scheduler model.Scheduler
	cluster   string // as its first rows name it
}

// Usable reports whether the file is of a known format.
func (f *File) Usable() bool { return f.format != nil }

// ignored says that the user did not ask for this file by name, and it is no export.
func (f *File) ignored() bool { return f.inFolder && errors.Is(f.problem, errNoExport) }

func (f *File) formatName() string {
	if f.format == nil {
		return ""
	}
	return f.format.Name()
}

// Survey finds the files at paths, and tells what each is. It goes through
// folders, but not into the folder except. The path "-" is stdin.
func (im *Importer) Survey(paths []string, except string, stdin io.Reader) (files []*File, err error) {
	excepted, _ := os.Stat(except) // nil if there is none, and then nothing is the same file
	seen := map[string]bool{}
	for _, path := range paths {
		found := []*File{{Path: "standard input", modified: time.Now()}}
		if path == "-" {
			found[0].stream, found[0].problem = newContent(io.NopCloser(stdin))
		} else if found, err = list(path, excepted); err != nil {
			return nil, err
		}
		for _, file := range found {
			if absolute, _ := filepath.Abs(file.Path); !seen[absolute] {
				seen[absolute] = true
				im.recognize(file)
				files = append(files, file)
			}
		}
	}
	return files, nil
}

func list(root string, except fs.FileInfo) ([]*File, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		file := &File{Path: root, size: info.Size(), modified: info.ModTime()}
		if !info.Mode().IsRegular() {
			file.stream, file.problem = file.open()
		}
		return []*File{file}, nil
	}
	var files []*File
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		info, statErr := os.Stat(path) // follows a link to a file
		switch hidden := name != "." && strings.HasPrefix(entry.Name(), "."); {
		case err != nil:
			files = append(files, &File{Path: path, problem: err})
		case statErr != nil:
		case entry.IsDir() && (hidden || name != "." && except != nil && os.SameFile(info, except)):
			return fs.SkipDir
		case info.Mode().IsRegular() && !hidden:
			files = append(files, &File{Path: path, size: info.Size(), modified: info.ModTime(), inFolder: true})
		}
		return nil
	})
	return files, err
}

func (im *Importer) recognize(file *File) {
	if file.problem != nil {
		return
	}
	text, err := file.open()
	if file.problem = err; err != nil {
		if errors.Is(err, errEmpty) && im.Advise != nil {
			_, file.command = im.Advise(&model.Export{})
		}
		return
	}
	if file.stream == nil {
		defer text.Close()
	}
	export := im.export(file, text)
	var names []string
	for _, formats := range im.Formats {
		for _, format := range formats.List {
			if cluster, recognized := format.Recognize(export); recognized {
				file.format, file.rank, file.scheduler, file.cluster = format, len(names), formats.Scheduler, cluster
				if exported, is := format.(model.ExportedFormat); is {
					file.command = exported.Command()
				}
				if rotated, is := format.(model.RotatedFormat); is {
					file.begins = rotated.Begins(export)
				}
				return
			}
			names = append(names, format.Name())
		}
	}
	var cause string
	if im.Advise != nil {
		cause, file.command = im.Advise(export)
	}
	file.problem = noExport(cmp.Or(cause, "it is none of: "+strings.Join(slices.Compact(names), ", ")))
}
