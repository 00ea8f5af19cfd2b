package safetext_test

import (
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"

	"inquest/internal/safetext"
)

func TestRedactHidesSecrets(t *testing.T) {
	const secret = "s3cretS3cretS3cretS3cret"
	for _, form := range []string{
		"fatal: cannot reach https://alice:%@git.example.org/repo", "mysql://root:p@%@db/x", "https://%@github.com/a/b",
		"GET https://x.example.org/a?sig=%&b=1", "+ export HF_TOKEN=%", "AWS_SECRET_ACCESS_KEY='% more'", "MYSQL_PWD=%",
		`{"api_key": "%"}`, "Password: %", "Authorization: Bearer %", "-H 'X-Auth-Token: %'", "train --wandb-api-key % --lr 1",
		"Command '['tool', '--password', '%']' failed", "curl -s -u bob:% host", "mysql -h db -p% jobs", "wandb login --relogin %",
		"bad credentials ghp_%", "invalid hf_%", "rejected eyJhbGciOiJI.%.c2ln",
	} {
		line := strings.ReplaceAll(form, "%", secret)
		if got := safetext.Redact(line); strings.Contains(got, "s3cret") || !strings.Contains(got, safetext.Redacted) {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func TestRedactKeepsEvidence(t *testing.T) {
	for _, line := range []string{
		"syntax error near unexpected token `fi'", "unexpected token: foo", "max_tokens=4096 exceeds the limit", "KeyError: 'loss'",
		"see https://example.org:8080/a@b", "rkey=0x1234 pkey=0xffff", "Permission denied (publickey,password).",
		"--tokenizer gpt2", "hf_hub_download_with_many_retries failed", "disk-quota-exceeded-on-every-target",
		"undefined symbol: _ZN3c104cuda20CUDACachingAllocator9allocatorE", "libc.so.6(+0x12ce0)[0x00007f3a5c2b1e50a1b2]",
		"work dir: /scratch/work/a3/9f8e7d6c5b4a39281706f5e4d3c2b1", "work/a3/9f8e7d6c5b4a39281706f5e4d3c2b1/.command.err",
		"/opt/spack/hdf5-1.14.3-x7k2m4q5z6b3n7c2v4l5j6h3g2f7d4s5/lib/libhdf5.so: file too short", "cannot write /tmp/tmpAb3dE9xQ1zK7pL2mN8rT",
		"manifest sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08 not found",
		"commit 2c26b46b68ffc68ff99b453c1d30413413422d70", "GPU-5f3c1a2b-7d4e-4c9a-b1e2-0a9b8c7d6e5f is lost",
		"model.exe          00000000051A20BB  Unknown", "x4102c3s1b0n0: rank 88 exited with code 1", "PWD=/home/ana/run7",
		"Qwen2ForSequenceClassification has no attribute 'lm_head'", "cudaErrorLaunchOutOfResources", "Wav2Vec2ForCTC.from_pretrained failed",
		"ncclDevKernel_AllReduce_Sum_bf16_RING_LL", "N5boost10wrapexceptINS_6system12system_errorEEE", "mkdir -p results2026 && cd results2026",
		"missing key 'layer1.0.conv1.weight'", "primary key constraint failed", "sbatch -p gpu_a100 -w node0042 job.sh",
		"scp ana@login01:/data/x.h5 .", "docker run -u 1000:1000 image", "Authentication failed for user ana on login01",
		"SRR12345678_1.fastq.gz: unexpected end of file", "MPI_Type_create_hindexed_block(123) failed", "BYPASS=true",
		"torch.distributed.DistBackendError: NCCL error in: ProcessGroupNCCL.cpp:1970", "OpenPMDAbstractIOHandlerImpl failed",
	} {
		if got := safetext.Redact(line); got != line {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func TestRedactHidesPasswordsAndKeepsTheRest(t *testing.T) {
	for _, form := range []string{
		"export LICENSE_KEY=%", "export DEPLOY_KEY=%", "sshpass -p % scp out.tar host:", "docker login -u lab -p % registry.example.org",
		"aws configure set aws_secret_access_key %", "export PW=%", "smbclient -U lab\x00% //files/share", "<password>%</password>",
		"machine data.example.org login lab password %", "echo % | kinit lab", "redis-cli -a % ping", "Server=db;Uid=lab;Pwd=%",
		"sqlplus lab/%@orcl", "openssl rsa -passin pass:% -in x.enc", "export SLURM_JWT=%", "SSHPASS=% ./copy", "ipmitool -U admin -P % sel list",
		"ldapsearch -D cn=lab -w % -x", "newtool login lab % failed", "os.environ['DB_PASSWORD'] = %", "lftp -u lab:% ftp.example.org",
	} {
		for _, secret := range []string{"MADEUPpassw0rd", "Tr0ub4dor3x"} {
			fill := func(value string) string { return strings.NewReplacer("%", value, "\x00", "%").Replace(form) }
			if got, want := safetext.Redact(fill(secret)), fill(safetext.Redacted); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
	if got, want := safetext.Redact("wget --header 'Cookie: a=b; id=c' https://x.example.org"), "wget --header 'Cookie: [redacted]' https://x.example.org"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRedactHidesNearlyEveryRandomValue(t *testing.T) {
	const tries, mostMissed = 2000, 100
	for name, encode := range map[string]func([]byte) string{
		"hexadecimal": hex.EncodeToString, "base64": base64.RawStdEncoding.EncodeToString, "base64 for URLs": base64.RawURLEncoding.EncodeToString,
	} {
		// Each has its own stream, since the map's order varies.
		random, missed := rand.NewChaCha8([32]byte{}), 0
		for range tries {
			key := make([]byte, 30)
			_, _ = random.Read(key) // it cannot fail
			if safetext.Redact("upload "+encode(key)+" was refused") != "upload [redacted] was refused" {
				missed++
			}
		}
		if missed > mostMissed {
			t.Errorf("%s: %d of %d values were not hidden", name, missed, tries)
		}
	}
}

func TestAPartHidesWhatOnlyTheWholeLineShowsToBeSecret(t *testing.T) {
	const line = "password=hunter2 refused"
	if got := safetext.FindSecrets(line).Part(len("password=hun"), len(line)); got != "[redacted] refused" {
		t.Errorf("got %q", got)
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("curl -u a:b https://c:d@e/?sig=f PW=x7Kp20aQ")
	f.Fuzz(func(t *testing.T, line string) {
		if got := safetext.Redact(line + "\n password=hunter2 "); strings.HasSuffix(got, "=hunter2 ") {
			t.Errorf("got %q", got)
		}
	})
}
