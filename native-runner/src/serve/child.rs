//! The server's side of a run: a child process whose events are passed on, and which is killed at its limits.

use super::worker::Job;
use ir_core::driver::run::refusal;
use ir_core::exec::ExitStatus;
use ir_core::limits::MAX_REPORTED_BUFFER_BYTES;
use std::convert::Infallible;
use std::process::Stdio;
use std::time::Duration;
use std::{env, io};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{self, Sender};
use tokio_stream::wrappers::ReceiverStream;

/// Room for the buffers in Base64, and for the most output in the smallest pieces.
const MAX_EVENT_BYTES: u64 = 4 * MAX_REPORTED_BUFFER_BYTES as u64;

/// How each event starts, and the last one.
const EVENT: &[u8] = br#"{"type":""#;
const LAST_EVENT: &[u8] = br#"{"type":"exit""#;

type Line = Result<Vec<u8>, Infallible>;

/// The lines of the answer, of which the last is always an `exit` event. Dropping them ends the run.
pub(super) fn start(job: Job, slot: OwnedSemaphorePermit) -> ReceiverStream<Line> {
    let (lines, answer) = mpsc::channel(64);
    tokio::spawn(async move {
        let seconds = job.limits.seconds;
        let (cause, status) = tokio::select! {
            relayed = relay(&job, &lines) => match relayed {
                Ok(()) => return,
                Err(error) => (error.to_string(), ExitStatus::DEVICE),
            },
            () = tokio::time::sleep(Duration::from_secs(seconds.into())) => {
                (format!("the run took longer than the limit of {seconds} s (--time-limit)"), ExitStatus::PROGRAM)
            }
            () = lines.closed() => return,
        };
        drop(slot);
        for event in refusal(&cause, status) {
            _ = lines.send(Ok((event.to_json() + "\n").into())).await;
        }
    });
    ReceiverStream::new(answer)
}

/// The child lives as long as this future does.
async fn relay(job: &Job, lines: &Sender<Line>) -> io::Result<()> {
    let mut command = Command::new(env::current_exe()?);
    command.arg("serve-worker").stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn().map_err(|cause| io::Error::other(format!("the run could not start: {cause}")))?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    input.write_all((serde_json::to_string(job)? + "\n").as_bytes()).await?;
    let mut events = BufReader::new(output).take(MAX_EVENT_BYTES);
    loop {
        let mut line = Vec::new();
        events.read_until(b'\n', &mut line).await?;
        if events.limit() == 0 {
            return Err(io::Error::other(format!("the run reported more than {} MiB", MAX_EVENT_BYTES >> 20)));
        } else if !line.ends_with(b"\n") {
            return Err(io::Error::other(format!("the run crashed ({})", child.wait().await?)));
        }
        let is_last = line.starts_with(LAST_EVENT);
        // A driver may print lines of its own.
        if line.starts_with(EVENT) && (lines.send(Ok(line)).await.is_err() || is_last) {
            return Ok(());
        }
    }
}
