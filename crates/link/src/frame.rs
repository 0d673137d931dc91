//! Messages on a socket, each an 8-byte big-endian length and that many bytes.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::time::Duration;

/// The editor's limit, each way.
pub const MAX_FRAME: usize = 64 << 20;
const HEADER: usize = 8;
/// On loopback a connection is made at once or not at all, but Windows takes 2 seconds to say so.
pub const CONNECT_LIMIT: Duration = Duration::from_millis(300);
pub const WRITE_LIMIT: Duration = Duration::from_secs(10);

pub struct Framed {
    stream: TcpStream,
    /// Grows with what has arrived, not with what a header claims.
    received: Vec<u8>,
    pub max_frame: usize,
}

impl Framed {
    pub fn connect(port: u16, max_frame: usize) -> io::Result<Self> {
        Self::new(TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), CONNECT_LIMIT)?, max_frame)
    }

    pub fn new(stream: TcpStream, max_frame: usize) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(WRITE_LIMIT))?;
        Ok(Self { stream, received: Vec::new(), max_frame })
    }

    /// Another handle of the same connection, only for sending.
    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self { stream: self.stream.try_clone()?, received: Vec::new(), max_frame: 0 })
    }

    pub fn hang_up(&self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }

    /// How long [`Self::receive`] waits.
    pub fn wait_at_most(&self, time: Option<Duration>) -> io::Result<()> {
        self.stream.set_read_timeout(time)
    }

    /// After an error the frame is incomplete, so the other side cannot act on it.
    pub fn send(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        let length: usize = parts.iter().map(|part| part.len()).sum();
        let mut frame = Vec::with_capacity(HEADER + length);
        frame.extend_from_slice(&(length as u64).to_be_bytes());
        parts.iter().for_each(|part| frame.extend_from_slice(part));
        self.stream.write_all(&frame)
    }

    /// `None` if no whole frame came in time; a later call goes on with it. Empty frames are skipped.
    pub fn receive(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut has_read = false;
        loop {
            if let Some(frame) = self.take()? {
                return Ok(Some(frame));
            }
            // A stream of empty frames must not keep the caller from its deadline.
            if (has_read && self.received.is_empty()) || !self.fill()? {
                return Ok(None);
            }
            has_read = true;
        }
    }

    /// An unframed line, which the editor greets with.
    pub fn receive_line(&mut self, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
        self.fill()?;
        match self.received.iter().position(|&byte| byte == b'\n') {
            Some(end) => Ok(Some(self.received.drain(..=end).collect())),
            None if self.received.len() > max_bytes => Err(ErrorKind::InvalidData.into()),
            None => Ok(None),
        }
    }

    /// Whether the other side is still there, and has said nothing unasked. It does not wait.
    pub fn is_quiet(&mut self) -> bool {
        let heard = self.stream.set_nonblocking(true).and_then(|()| self.receive());
        // Empty frames can hide the end of the stream from the first look.
        let heard = heard.and_then(|frame| if frame.is_some() { Ok(frame) } else { self.receive() });
        self.stream.set_nonblocking(false).is_ok() && matches!(heard, Ok(None)) && self.received.is_empty()
    }

    fn take(&mut self) -> io::Result<Option<Vec<u8>>> {
        let empty = self.received.chunks_exact(HEADER).take_while(|header| *header == [0; HEADER]).count();
        self.received.drain(..empty * HEADER);
        let Some(header) = self.received.first_chunk() else { return Ok(None) };
        let length = usize::try_from(u64::from_be_bytes(*header)).ok().filter(|&length| length <= self.max_frame);
        let end = HEADER + length.ok_or(ErrorKind::FileTooLarge)?;
        if self.received.len() < end {
            return Ok(None);
        }
        let rest = self.received.split_off(end);
        let mut frame = std::mem::replace(&mut self.received, rest);
        frame.drain(..HEADER);
        Ok(Some(frame))
    }

    /// False if nothing came in time.
    fn fill(&mut self) -> io::Result<bool> {
        let mut chunk = [0; 16 << 10];
        match read_timed(&self.stream, &mut chunk) {
            Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
            Ok(count) => {
                self.received.extend_from_slice(&chunk[..count]);
                Ok(true)
            }
            Err(error) if is_timeout(&error) => Ok(false),
            Err(error) => Err(error),
        }
    }
}

/// Windows can drop bytes that arrive just as a read times out, so there the waiting is done by a peek.
pub fn read_timed(mut stream: &TcpStream, buffer: &mut [u8]) -> io::Result<usize> {
    if cfg!(windows) {
        stream.peek(&mut [0])?;
    }
    stream.read(buffer)
}

pub fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}
