package web

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
)

//go:embed static templates
var files embed.FS

// staticFiles may be cached for good, since their links change when they do.
func staticFiles() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
		http.ServeFileFS(w, r, files, path.Join("static", path.Base(r.URL.Path)))
	})
}

// staticVersions sums up each static file, by its name.
var staticVersions = sync.OnceValue(func() map[string]string {
	versions := map[string]string{}
	entries, _ := files.ReadDir("static") // what is embedded can be read
	for _, entry := range entries {
		content, _ := files.ReadFile(path.Join("static", entry.Name()))
		versions[entry.Name()] = fmt.Sprintf("%.4x", sha256.Sum256(content))
	}
	return versions
})

func (s *site) staticLink(name string) string {
	return s.to("/static/"+name, "v", staticVersions()[name])
}

// parseTemplates joins each page's file with the shared ones.
func (s *site) parseTemplates() (map[string]*template.Template, error) {
	shared, err := template.New("").Funcs(s.functions()).ParseFS(files, "templates/shared/*.html")
	if err != nil {
		return nil, err
	}
	paths, err := fs.Glob(files, "templates/*.html")
	if err != nil {
		return nil, err
	}
	pages := map[string]*template.Template{}
	for _, file := range paths {
		page, err := shared.Clone()
		if err == nil {
			pages[strings.TrimSuffix(path.Base(file), ".html")], err = page.ParseFS(files, file)
		}
		if err != nil {
			return nil, err
		}
	}
	return pages, nil
}
