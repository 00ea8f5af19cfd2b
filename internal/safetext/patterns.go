package safetext

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// secretPattern finds one kind of credential, as the pattern's last group.
type secretPattern struct {
	pattern func() *regexp.Regexp
	// keywords, in lower case, spare the lines that hold none of them the pattern.
	keywords []string
	// accepts, if set, tells a secret from an ordinary word in the same place.
	accepts func(value string) bool
}

func secret(pattern string, keywords ...string) secretPattern {
	return secretPattern{keywords: keywords, pattern: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

func (s secretPattern) where(accepts func(string) bool) secretPattern {
	s.accepts = accepts
	return s
}

const (
	// sureName names a secret, whatever its value.
	sureName = `(?:password|passwd|passphrase|passcode|[_.-]pwd?|[_.-]pass|secret|token|jwt|credentials?|cookie|` +
		`(?:api|access|secret|private|account|auth|licen[cs]e|encryption|signing|shared|master|client|app|session|subscription)[_.-]?key)`
	// likelyName also names other things, so its value must look the part.
	likelyName = `(?:key|pwd?|pass|auth|pin|pat|creds?|session(?:_?id)?|sid|sas|signature|(?:password|passwd|secret|token)_\w+)`
	quoted     = `"[^"]+"|'[^']+'`
	value      = `(` + quoted + `|[^\s"'&]+)`
	word       = `(` + quoted + `|[^\s"']+)`
)

var nameKeywords = []string{"pass", "pw", "secret", "token", "jwt", "cred", "cookie", "key", "auth", "pin", "pat", "session", "sid", "sas", "signature"}

var secretPatterns = [...]secretPattern{
	// In URLs, headers and connection strings.
	secret(`://[^\s/:@]*:([^\s/]+|[^\s\d]\S*)@`, "://"),
	secret(`://([\w-]{20,})@`, "://"),
	secret(`(?i)[?&](?:sig|signature|x-amz-signature|x-goog-signature|key|auth|code|pwd|pass)=([^\s&"']+)`, "://"),
	secret(`(?i)authorization["']?\s*[:=]\s*["']?(?:(?:bearer|basic|token|negotiate)\s+)?([^\s"']{6,})`, "authorization"),
	secret(`(?i)\bbearer\s+([\w.~+/=-]{12,})`, "bearer"),
	secret(`(?i)\bcookie["']?:\s*["']?([^\s="']+=[^"']+)`, "cookie"),
	secret(`(?i);\s*pwd\s*=\s*([^;\s]+)`, "pwd"),
	secret(`(?:^|[\s"'=:])[\w.-]+[/:]([^\s/:@]+)@[\w/(]`, "@").where(looksLikePassword),

	// By name.
	secret(`(?i)`+sureName+`["'\]]*\s*=>?\s*`+value, nameKeywords...),
	secret(`(?i)(?:\b|_)`+likelyName+`["'\]]*\s*(?:=>?|:)\s*`+value, nameKeywords...).where(looksLikeCode),
	secret(`\b(?:PW|PASS|[A-Z]+PASS)=`+value, "pw=", "pass=").where(isNoSetting),
	// After a colon, "token" and "key" are mostly a parser's words, with a short value.
	secret(`(?i)(?:password|passphrase|secret)["']?\s*:\s*`+value, "pass", "secret"),
	secret(`(?i)`+sureName+`["']?\s*:\s*["']?([\w.~+/=-]{12,})`, nameKeywords...),
	secret(`(?i)--[\w-]*`+sureName+`["',]*\s+`+word, "--"),
	secret(`(?i)(?:`+sureName+`|\b`+likelyName+`)["',]*\s+(?:is\s+)?`+word, nameKeywords...).where(looksLikeCode),
	secret(`(?i)<[\w:.-]*`+sureName+`(?:\s[^>]*)?>([^<]+)</`, "</"),
	secret(`(?i)\blogin\s+\S+\s+password\s+(\S+)`, "login"),
	secret(`(?i)\bidentified\s+by\s+`+word, "identified"),

	// By the command that takes it.
	secret(`\s(?:-[uU]|--(?:proxy-)?user(?:name)?)[\s=]*["']?[^\s:%/]+[:%]([^\s"']+)`, "-u").where(isNoSetting),
	secret(`\b(?:mysql\w*|mariadb|7z[az]?|unrar)\s(?:.*\s)?-p(\S+)`, "mysql", "mariadb", "7z", "unrar"),
	secret(`\b(?:sshpass|login|ipmitool|unzip|zip|sqlcmd|mongo\w*)\s(?:[^|;&]*?\s)?-[pP]\s*`+word, "sshpass", "login", "ipmitool", "zip", "sqlcmd", "mongo").where(isNoSetting),
	secret(`\bredis-cli\s(?:.*\s)?-a\s+`+word, "redis-cli"),
	secret(`\bwandb login\s+(?:--\S+\s+)*(\S+)`, "wandb"),
	secret(`\s-\w+\s+["']?pass:([^\s"']+)`, "pass:"),
	secret(`\b(?:echo|printf)\s+(?:-\w+\s+)?`+word+`\s*\|[^|]*(?:kinit|sudo -S|passw|passphrase|login|gpg)`, "echo", "printf"),
	secret(`\s-[pPaw]["',]*\s+`+word, " -p", " -a", " -w", "'-p").where(looksLikePassword),

	// By a well-known form.
	secret(`\b((?:gh[pousr]_|github_pat_|glpat-|sk-|xox[abeprs]-|AIza|pypi-)[\w-]{20,}|hf_[A-Za-z0-9]{20,}|A[KS]IA[A-Z0-9]{16})`,
		"gh", "github_pat_", "glpat-", "hf_", "sk-", "xox", "aiza", "pypi-", "akia", "asia"),
	secret(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`, "eyj"),
	secret(`hooks\.slack\.com/services/(\S+)`, "hooks.slack"),
	secret(`-----BEGIN [A-Z ]*PRIVATE KEY-----(.+)`, "private key"),

	// Any word that looks like a password, where a line speaks of logging in.
	secret(`([^\s"'=:,;()<>\[\]]{8,})`, "login", "logon", "log in", "authenticat", "password", "passwd", "credential", "kinit").where(looksLikePassword),
}

func patternSecrets(line string) []span {
	lower := strings.ToLower(line)
	var found []span
	for _, s := range secretPatterns {
		if !slices.ContainsFunc(s.keywords, func(keyword string) bool { return strings.Contains(lower, keyword) }) {
			continue
		}
		for _, places := range s.pattern().FindAllStringSubmatchIndex(line, -1) {
			at := span{places[len(places)-2], places[len(places)-1]}
			if s.accepts == nil || s.accepts(strings.Trim(line[at.start:at.end], "\"'`,.")) {
				found = append(found, at)
			}
		}
	}
	return found
}
