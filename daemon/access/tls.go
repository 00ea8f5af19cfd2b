package access

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"inquest/config"
)

// ServerTLS returns the settings of a port that serves the config's certificate.
// A renewed one is picked up without a restart.
func ServerTLS(settings config.TLS, log *slog.Logger) (*tls.Config, error) {
	keys := &keyPair{settings: settings}
	if _, err := keys.current(); err != nil {
		return nil, err
	}
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		certificate, err := keys.current()
		if err != nil {
			log.Warn("still serving the old certificate", "error", err)
		}
		return certificate, nil
	}}, nil
}

type keyPair struct {
	settings config.TLS

	mu          sync.Mutex
	certificate *tls.Certificate
	modified    [2]time.Time
}

// current returns the last certificate that could be loaded, and an error once for each change that could not.
func (k *keyPair) current() (*tls.Certificate, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	modified := [2]time.Time{modTime(k.settings.CertFile), modTime(k.settings.KeyFile)}
	if k.certificate != nil && modified == k.modified {
		return k.certificate, nil
	}
	k.modified = modified
	loaded, err := tls.LoadX509KeyPair(k.settings.CertFile, k.settings.KeyFile)
	if err != nil {
		return k.certificate, fmt.Errorf("access.tls: %s and %s: %w", k.settings.CertFile, k.settings.KeyFile, err)
	}
	k.certificate = &loaded
	return k.certificate, nil
}

func modTime(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
