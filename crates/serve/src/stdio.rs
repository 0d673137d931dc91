//! MCP on stdin and stdout, one message or batch a line.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use futures_util::StreamExt;
use rmcp::model::ErrorCode;
use scenewright_engine::STACK_BYTES;
use scenewright_surface::{Host, Offer};
use serde_json::Value as Json;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::runtime::Builder;
use tokio::sync::mpsc;

use crate::conversation::{Conversation, Said};
use crate::server::Server;
use crate::wire::{self, Fault, MAX_MESSAGE_BYTES, Payload};
use crate::worker::{Identity, Project};

/// Past this many requests under way, stdin waits.
const MAX_UNSENT: usize = 4096;
/// For the replies that are still due when stdin ends.
const LAST_REPLIES: Duration = Duration::from_secs(10);

/// Serves one client on stdin and stdout, until it leaves. The project is looked for at the first call that needs it.
pub fn serve_stdio(start: PathBuf, offer: Option<Offer>) -> io::Result<()> {
    let host = offer.map(|offer| Host::new(offer, start.clone(), None));
    let server = Server::new(Project::new(start, "mcp", host, Default::default()), Identity::unique("stdio")?)?;
    // Dropping the runtime waits for its blocking work, so an apply ends even if the client has left.
    let runtime = Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    runtime.block_on(async {
        let (stdin, stdout) = rmcp::transport::io::stdio_pipes();
        let (conversation, mut served) = Conversation::start(server);
        let (outlet, said) = mpsc::channel(MAX_UNSENT);
        let (mut news, for_news) = (conversation.news(), outlet.clone());
        tokio::spawn(async move {
            while let Some(notification) = news.next().await {
                drop(for_news.send(Said::Aside(notification)).await);
            }
        });
        let writing = tokio::spawn(write(said, stdout));
        let ended = tokio::select! {
            // An input that breaks has ended too.
            _ = read(stdin, conversation, outlet) => Ok(()),
            ended = &mut served => ended?,
        };
        drop(tokio::time::timeout(LAST_REPLIES, writing).await);
        ended
    })
}

async fn read(stdin: impl AsyncRead + Unpin, conversation: Conversation, outlet: mpsc::Sender<Said>) -> io::Result<()> {
    let mut stdin = BufReader::new(stdin);
    let mut next_piece = async || {
        let mut piece = Vec::new();
        (&mut stdin).take(MAX_MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut piece).await.map(|_| piece)
    };
    let is_cut = |piece: &[u8]| piece.len() > MAX_MESSAGE_BYTES && !piece.ends_with(b"\n");
    loop {
        let line = next_piece().await?;
        if line.is_empty() {
            return Ok(());
        }
        let payload = if is_cut(&line) {
            while is_cut(&next_piece().await?) {}
            Err(Fault::too_large())
        } else {
            Payload::parse(&line)
        };
        let slot = outlet.clone().reserve_owned().await.map_err(|_| io::ErrorKind::BrokenPipe)?;
        match payload {
            Ok(payload) => conversation.post(payload, Some(slot), Some(outlet.clone()), ()),
            Err(fault) => {
                // Text that is no message at all gets no reply, since an echo of that reply would never end.
                let unknown = (fault.code != ErrorCode::PARSE_ERROR).then_some(Json::Null);
                if let Some(id) = wire::id_of_damaged_request(&line).or(unknown) {
                    slot.send(Said::Reply(fault.reply(&id)));
                }
            }
        }
    }
}

async fn write(mut said: mpsc::Receiver<Said>, mut stdout: impl AsyncWrite + Unpin) -> io::Result<()> {
    while let Some(message) = said.recv().await {
        stdout.write_all((message.into_text() + "\n").as_bytes()).await?;
        stdout.flush().await?;
    }
    Ok(())
}
