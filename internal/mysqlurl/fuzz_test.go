package mysqlurl_test

import (
	"net/url"
	"strings"
	"testing"

	"inquest/internal/mysqlurl"
)

func FuzzNoErrorHoldsThePassword(f *testing.F) {
	f.Add("p@ss/word", "db:3306", "inquest", "true")
	f.Add("%zz", "[::1", "a/b", "maybe")
	f.Fuzz(func(t *testing.T, password, host, database, tls string) {
		const marker = "hunter2"
		if strings.Contains(password+host+database+tls, marker) {
			return
		}
		text := "mysql://" + url.UserPassword("inquest", password+marker).String() + "@" + host + "/" + database + "?tls=" + url.QueryEscape(tls)
		if strings.Contains(text, "tls_") || strings.Contains(text, "password_file") { // these would open files
			return
		}
		shown := mysqlurl.Redacted(text)
		if _, err := mysqlurl.Parse(text); err != nil {
			shown += err.Error()
		}
		if strings.Contains(shown, marker) {
			t.Errorf("%q shows the password: %s", text, shown)
		}
	})
}
