//! The length and form of a sound, from the headers of its file.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sound {
    pub channels: u64,
    /// Samples a second.
    pub rate: u64,
    /// Of one channel.
    pub samples: u64,
}

fn big(bytes: &[u8], at: usize, length: usize) -> Option<u64> {
    Some(bytes.get(at..at.checked_add(length)?)?.iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte)))
}

fn little(bytes: &[u8], at: usize, length: usize) -> Option<u64> {
    Some(big(bytes, at, length)?.swap_bytes() >> (64 - 8 * length))
}

/// The body of a chunk of a RIFF or IFF file, as far as the file has it.
fn chunk<'a>(bytes: &'a [u8], name: &[u8; 4], size: fn(&[u8], usize, usize) -> Option<u64>) -> Option<&'a [u8]> {
    let mut rest = bytes.get(12..)?;
    loop {
        let length = usize::try_from(size(rest, 4, 4)?).ok()?.min(rest.len() - 8);
        if rest.starts_with(name) {
            return Some(&rest[8..8 + length]);
        }
        rest = rest.get(8 + length + length % 2..)?;
    }
}

impl Sound {
    /// WAV, AIFF, FLAC, Ogg Vorbis or MP3. `None` for anything else.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let sound = match bytes.get(..4)? {
            b"RIFF" => Self::wav(bytes),
            b"FORM" => Self::aiff(bytes),
            b"fLaC" => Self::flac(bytes),
            b"OggS" => Self::vorbis(bytes),
            _ => Self::mp3(bytes),
        };
        sound.filter(|sound| sound.channels > 0 && sound.rate > 0)
    }

    pub fn seconds(self) -> f64 {
        self.samples as f64 / self.rate as f64
    }

    fn wav(bytes: &[u8]) -> Option<Self> {
        const UNCOMPRESSED: [u64; 5] = [1, 3, 6, 7, 0xfffe];
        let format = chunk(bytes, b"fmt ", little)?;
        let samples = match UNCOMPRESSED.contains(&little(format, 0, 2)?) {
            true => (chunk(bytes, b"data", little)?.len() as u64).checked_div(little(format, 12, 2)?)?,
            false => little(chunk(bytes, b"fact", little)?, 0, 4)?,
        };
        Some(Self { channels: little(format, 2, 2)?, rate: little(format, 4, 4)?, samples })
    }

    fn aiff(bytes: &[u8]) -> Option<Self> {
        let common = chunk(bytes, b"COMM", big)?;
        // The rate is a float of 80 bits.
        let shift = u32::try_from((16_383_u64 + 63).checked_sub(big(common, 8, 2)?)?).ok()?;
        let rate = big(common, 10, 8)?.checked_shr(shift)?;
        Some(Self { channels: big(common, 0, 2)?, rate, samples: big(common, 2, 4)? })
    }

    fn flac(bytes: &[u8]) -> Option<Self> {
        let bits = big(bytes, 18, 8)?;
        let samples = Some(bits & ((1 << 36) - 1)).filter(|samples| *samples > 0)?;
        Some(Self { channels: ((bits >> 41) & 7) + 1, rate: bits >> 44, samples })
    }

    fn vorbis(bytes: &[u8]) -> Option<Self> {
        let header = bytes.get(27 + usize::from(*bytes.get(26)?)..)?.strip_prefix(b"\x01vorbis")?;
        let last_page = bytes.windows(5).rposition(|start| start == b"OggS\0")?;
        let samples = little(bytes, last_page + 6, 8).filter(|samples| *samples != u64::MAX)?;
        Some(Self { channels: little(header, 4, 1)?, rate: little(header, 5, 4)?, samples })
    }

    /// By counting its frames, so with the encoder's padding.
    fn mp3(bytes: &[u8]) -> Option<Self> {
        const KILOBITS: [[u64; 14]; 2] = [
            [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
            [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
        ];
        let frame = |at: usize| {
            let header = big(bytes, at, 4).filter(|header| (header & 0xffe6_0000) == 0xffe2_0000)?;
            let field = |shift: u32, mask: u64| ((header >> shift) & mask) as usize;
            let divisor = [Some(4), None, Some(2), Some(1)][field(19, 3)]?;
            let rate = [44_100_u64, 48_000, 32_000].get(field(10, 3))? / divisor;
            let kilobits = KILOBITS[usize::from(divisor == 1)].get(field(12, 15).checked_sub(1)?)?;
            let samples = if divisor == 1 { 1152 } else { 576 };
            let length = (samples * kilobits * 125 / rate) as usize + field(9, 1);
            Some((Self { channels: if field(6, 3) == 3 { 1 } else { 2 }, rate, samples }, at + length))
        };
        let tag = bytes.get(6..10).filter(|_| bytes.starts_with(b"ID3"));
        let start = tag.map_or(0, |size| 10 + size.iter().fold(0, |sum, byte| sum << 7 | usize::from(byte & 127)));
        let start = start + bytes.get(start..)?.iter().position(|byte| *byte != 0)?;
        let frames = std::iter::successors(frame(start), |(_, next)| frame(*next)).map(|(sound, _)| sound);
        frames.reduce(|sum, frame| Self { samples: sum.samples + frame.samples, ..sum })
    }
}
