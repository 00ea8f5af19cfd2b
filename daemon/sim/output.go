package sim

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"inquest/internal/model"
	"inquest/internal/scan"
)

// Scanner finds the messages in job output. A *scan.Catalogue is one.
type Scanner interface {
	Scan(input io.Reader, options scan.Options) (model.OutputFile, error)
}

// Read implements model.OutputReader: it writes what the job has printed so far, and scans that.
func (c *Cluster) Read(_ context.Context, request model.OutputRequest) model.Output {
	c.mutex.Lock()
	j, now := c.failed[request.Attempt.ID], c.now
	if j == nil {
		j = c.running[request.Attempt.ID]
	}
	c.mutex.Unlock()

	unchecked := func(reason string) model.Output {
		return model.Output{Unchecked: []model.Unchecked{{Source: model.SourceOutput, Reason: reason}}}
	}
	if j == nil {
		return unchecked("the simulator keeps no output of this job")
	}
	path := c.outputPath(j)
	if !j.readable {
		return unchecked(path + ": permission denied")
	}
	text, modified := c.printed(j, now)
	file, err := c.scanner.Scan(strings.NewReader(text), scan.Options{Path: path})
	if err != nil {
		return unchecked(path + ": " + err.Error())
	}
	file.Size, file.Modified = int64(len(text)), stamp(modified)
	return model.Output{Files: []model.OutputFile{file}}
}

func (c *Cluster) outputPath(j *job) string {
	return fmt.Sprintf("/simulated/%s/%s-%s.out", j.user.name, c.site.Scheduler, c.jobName(j))
}

// printed returns a job's output up to a moment, and when it last grew.
func (c *Cluster) printed(j *job, now int64) (string, int64) {
	var out strings.Builder
	last := min(now, j.broke)
	for step := range min((last-j.start)/minute, 6) {
		fmt.Fprintf(&out, "step %d  residual %.4e\n", step*100, 1/float64(step+j.raw%7+2))
	}
	if now > j.broke {
		out.WriteString(c.complaint(j))
	}
	if now > j.end {
		out.WriteString(c.lastWords(j))
		last = j.end
	}
	return out.String(), last
}

// complaint is what the job itself prints as it goes wrong.
func (c *Cluster) complaint(j *job) string {
	host, rank := c.nodes[j.reporter].name, slices.Index(j.nodes, j.reporter)*8+int(j.raw%8)
	switch j.fate {
	case raises:
		return traceback("KeyError: 'learning_rate'")
	case staleHandle:
		return traceback("OSError: [Errno 116] Stale file handle: '/scratch/" + j.user.name + "/state.h5'")
	case outgrowsGPU:
		return traceback("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB")
	case lostStorage:
		return "cp: error writing '/scratch/" + j.user.name + "/restart.bin': Cannot send after transport endpoint shutdown\n"
	case fillsQuota:
		return "cp: error writing '/home/" + j.user.name + "/result.nc': Disk quota exceeded\n"
	case missingCommand:
		return fmt.Sprintf("./job.sh: line 12: /apps/bin/%s: No such file or directory\n", j.user.program)
	case brokenImport:
		return traceback("ImportError: /projects/env/lib/libsolver.so: undefined symbol: omp_get_num_places")
	case missingLibrary:
		return j.user.program + ": error while loading shared libraries: libnetcdf.so.19: cannot open shared object file: No such file or directory\n"
	case noLicence:
		return "Cannot connect to license server system.\n"
	case fillsTmp:
		return fmt.Sprintf("tar: /tmp/stage%d/mesh: Cannot write: No space left on device\n", j.raw)
	case missingInput:
		return traceback("FileNotFoundError: [Errno 2] No such file or directory: '/scratch/" + j.user.name + "/input.nc'")
	case gpuError:
		return traceback("RuntimeError: CUDA error: misaligned address") + fmt.Sprintf("srun: error: %s: task %d: Exited with exit code 1\n", host, rank)
	case mpiCannotStart:
		return "Fatal error in PMPI_Init_thread: Other MPI error, error stack:\nMPIDI_OFI_mpi_init_hook(1323): OFI fi_open domain failed (No such device)\n"
	case unknownError:
		return fmt.Sprintf("ERROR: checksum of block %d differs after the exchange\n", j.raw%9000)
	case segfaults:
		return c.crashed(host, rank, 11, "Segmentation fault")
	case busError:
		return c.crashed(host, rank, 7, "Bus error")
	case collectiveTimesOut:
		return fmt.Sprintf("[rank%d]:[E ProcessGroupNCCL.cpp:563] [Rank %[1]d] Watchdog caught collective operation timeout: "+
			"WorkNCCL(SeqNum=8121, OpType=ALLREDUCE, NumelIn=1, NumelOut=1, Timeout(ms)=600000) ran for 600031 milliseconds before timing out.\n", rank)
	case cutOff:
		return c.unreachable(j, host, rank)
	default:
		return ""
	}
}

func traceback(last string) string {
	return "Traceback (most recent call last):\n  File \"run.py\", line 88, in <module>\n    main()\n" + last + "\n"
}

func (c *Cluster) crashed(host string, rank, signal int, name string) string {
	if c.site.Scheduler == model.LSF {
		return fmt.Sprintf("mpirun noticed that process rank %d with PID 48211 on node %s exited on signal %d (%s).\n", rank, host, signal, name)
	}
	return fmt.Sprintf("srun: error: %s: task %d: %s (core dumped)\n", host, rank, name)
}

func (c *Cluster) unreachable(j *job, host string, rank int) string {
	if c.site.Fabric == InfiniBand {
		return fmt.Sprintf("[%s:48211:0:48211] ib_mlx5_log.c:171  Transport retry count exceeded on mlx5_0:1/IB (synd 0x15 vend 0x81 hw_synd 0/0)\n", host)
	}
	return fmt.Sprintf("MPICH ERROR [Rank %d] [job id %d.0] [%s] [%s] - Abort(404328847) (rank %[1]d in comm 0): "+
		"Fatal error in PMPI_Waitall: Other MPI error, error stack:\n"+
		"MPIDI_OFI_handle_cq_error(1067): OFI poll failed (ofi_events.c:1069:MPIDI_OFI_handle_cq_error:Input/output error - UNDELIVERABLE)\n",
		rank, j.raw, stamp(j.broke).Format("Mon Jan _2 15:04:05 2006"), host)
}

// lastWords is what Slurm adds as it ends a job.
func (c *Cluster) lastWords(j *job) string {
	if c.site.Scheduler == model.LSF {
		return ""
	}
	cancelled := fmt.Sprintf("slurmstepd: error: *** JOB %d ON %s CANCELLED AT %s", j.raw, c.nodes[j.nodes[0]].name, stamp(j.end).Format("2006-01-02T15:04:05"))
	switch recordOf(j).ending {
	case model.EndingTimeLimit:
		return cancelled + " DUE TO TIME LIMIT ***\n"
	case model.EndingCancelled:
		return cancelled + " ***\n"
	case model.EndingMemoryLimit:
		return fmt.Sprintf("slurmstepd: error: Detected 1 oom_kill event in StepId=%d.batch. Some of the step tasks have been OOM Killed.\n", j.raw)
	case model.EndingNodeLost:
		return "srun: error: Node failure on " + c.nodes[j.reporter].name + "\n"
	default:
		return ""
	}
}
