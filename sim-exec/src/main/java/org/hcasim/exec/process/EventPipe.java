package org.hcasim.exec.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hcasim.exec.call.BadCallException;
import org.hcasim.exec.call.EventFd;

/**
 * A pipe of the program's, which the simulator opens too. It holds one byte while it is readable.
 */
final class EventPipe implements EventFd {
  private final RealProcess process;
  private final RandomAccessFile pipe;
  private final FileInputStream unread;
  private boolean isRaised;
  private boolean isClosed;

  EventPipe(RealProcess process, int descriptor) {
    this.process = process;
    Path file = process.proc.file("fd/" + descriptor);
    try {
      if (!Files.readSymbolicLink(file).toString().startsWith("pipe:")) {
        throw new BadCallException("descriptor " + descriptor + " is no event channel's");
      }
      pipe = new RandomAccessFile(file.toFile(), "rw");
      unread = new FileInputStream(pipe.getFD());
    } catch (IOException e) {
      throw new BadCallException("descriptor " + descriptor + " cannot be opened");
    }
    process.eventPipes.add(this);
  }

  /** The byte is written anew each time, since an edge-triggered epoll must see each event. */
  @Override
  public void raise() {
    clear();
    if (isClosed) {
      return;
    }
    try {
      pipe.write(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    isRaised = true;
    process.program.host.threads.forEach(thread -> thread.tell(CallWait.IO));
  }

  @Override
  public void clear() {
    try {
      // The program may have taken the byte, and a read would then never return.
      if (isRaised && !isClosed && unread.available() > 0) {
        pipe.readByte();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    isRaised = false;
  }

  @Override
  public void close() {
    isClosed = true;
    process.eventPipes.remove(this);
    try {
      pipe.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
