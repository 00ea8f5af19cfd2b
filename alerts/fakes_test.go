package alerts

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"inquest/config"
	"inquest/internal/mailtest"
)

// behaviour is how a fake server treats a message.
type behaviour int

const (
	accepting behaviour = iota
	busy                // fails for now, and repeats the client's credentials in its answer
	refusing
	hanging
)

// fake is the server of one destination, on loopback.
type fake struct {
	destination config.Destination

	mutex     sync.Mutex
	behaviour behaviour
	received  []received
}

// received is a message as it arrived.
type received struct {
	envelope string // what steers it: headers, or a subject
	content  string
	login    string
}

func (f *fake) set(m behaviour) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.behaviour = m
}

// offer keeps a message if the server is in the behaviour.
func (f *fake) offer(message received) behaviour {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.behaviour == accepting {
		f.received = append(f.received, message)
	}
	return f.behaviour
}

func (f *fake) messages() []received {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.received
}

func startHTTP(t *testing.T, f *fake) func() []received {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			fmt.Fprint(w, `{"versionInfo": {"version": "0.25.0"}}`)
			return
		}
		body, _ := io.ReadAll(r.Body)
		login := r.Header.Get("Authorization")
		switch f.offer(received{envelope: fmt.Sprint(r.URL, r.Header), content: string(body), login: login}) {
		case busy:
			http.Error(w, login, http.StatusServiceUnavailable)
		case refusing:
			http.Error(w, "invalid_payload", http.StatusBadRequest)
		case hanging:
			<-r.Context().Done()
		}
	}))
	t.Cleanup(server.Close)
	f.destination.URL = server.URL
	return f.messages
}

func startSMTP(t *testing.T, f *fake) func() []received {
	var login sync.Map
	server := mailtest.Start(t, mailtest.Options{Reply: func(command string) string {
		if strings.HasPrefix(command, "AUTH") {
			login.Store(0, command)
		}
		if command != "." {
			return ""
		}
		said, _ := login.Load(0)
		switch f.offer(received{login: fmt.Sprint(said)}) {
		case busy:
			return fmt.Sprint("451 ", said)
		case refusing:
			return "554 spam"
		case hanging:
			<-t.Context().Done()
		}
		return ""
	}})
	f.destination.URL = "smtp://" + server.Address
	f.destination.From, f.destination.To = "inquest@example.org", []string{"ops@example.org"}
	return func() (all []received) {
		for i, mail := range server.Mails() {
			delete(mail.Header, "Subject")
			all = append(all, received{fmt.Sprint(mail.To, mail.Header), mail.Subject + "\n" + mail.Body, f.messages()[i].login})
		}
		return all
	}
}

// startNATS speaks just enough of the protocol to be a JetStream with a stream.
func startNATS(t *testing.T, f *fake) func() []received {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serveNATS(conn, f)
		}
	}()
	f.destination.URL = "nats://" + listener.Addr().String()
	return f.messages
}

func serveNATS(conn net.Conn, f *fake) {
	defer conn.Close()
	fmt.Fprint(conn, `INFO {"version":"2.9.10","proto":1,"headers":true,"jetstream":true,"max_payload":1048576}`+"\r\n")
	reader, login := bufio.NewReader(conn), ""
	for line, err := reader.ReadString('\n'); err == nil; line, err = reader.ReadString('\n') {
		switch words := strings.Fields(line); words[0] {
		case "CONNECT":
			login = line
		case "PING":
			fmt.Fprint(conn, "PONG\r\n")
		case "PUB", "HPUB":
			size, _ := strconv.Atoi(words[len(words)-1])
			payload := make([]byte, size+len("\r\n"))
			_, _ = io.ReadFull(reader, payload) // the next read fails too
			if reply := answerNATS(f, words[1], string(payload), login); reply != "" {
				fmt.Fprintf(conn, "MSG %s 1 %d\r\n%s\r\n", words[2], len(reply), reply)
			}
		}
	}
}

func answerNATS(f *fake, subject, payload, login string) string {
	switch subject {
	case "$JS.API.INFO":
		return "{}"
	case "$JS.API.STREAM.NAMES":
		return `{"streams": ["INQUEST"]}`
	}
	header, content, _ := strings.Cut(payload, "\r\n\r\n")
	return map[behaviour]string{
		accepting: `{"stream": "INQUEST", "seq": 1}`,
		busy:      fmt.Sprintf(`{"error": {"code": 503, "err_code": 10008, "description": %q}}`, login[strings.Index(login+"pass", "pass"):]),
		refusing:  `{"error": {"code": 400, "err_code": 10054, "description": "message size exceeds maximum allowed"}}`,
	}[f.offer(received{envelope: subject + " " + header, content: content, login: login})]
}
