#!/bin/sh
# Makes the sample sounds: a short tone in each format, tagged with a title that must not be dealt.
tone() {
    ffmpeg -v error -y -f lavfi -i sine=440:d=0.2:r=8000 -metadata title=SECRET "$@"
}
tone -write_id3v1 1 tone.mp3
tone tone.m4a
tone -c:a libvorbis tone.ogg
tone -c:a libopus -b:a 8k tone.opus
tone -c:a pcm_u8 tone.wav
