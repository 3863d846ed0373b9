package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ValueOutput;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;

/// A command that Redis runs at most once.
///
/// An application's own client may send again, after it reconnects, whatever had no reply. That
/// would charge twice. So this command goes out a second time only after a redirect, and otherwise
/// sends a `PING` in its place, to keep the replies in step.
final class SingleUseCommand extends Command<byte[], byte[], byte[]> {
  private static final class Output extends ValueOutput<byte[], byte[]> {
    private volatile boolean mayHaveRun;
    private volatile boolean replayed;

    Output() {
      super(ByteArrayCodec.INSTANCE);
    }

    @Override
    public void setError(ByteBuffer error) {
      mayHaveRun = replayed;
      super.setError(error);
    }
  }

  private final Output progress;

  SingleUseCommand(CommandType type, CommandArgs<byte[], byte[]> args) {
    super(type, new Output(), args);
    this.progress = (Output) getOutput();
  }

  @Override
  public void encode(ByteBuf buffer) {
    if (progress.mayHaveRun) {
      progress.replayed = true;
      buffer.writeCharSequence("*1\r\n$4\r\nPING\r\n", US_ASCII);
    } else {
      progress.mayHaveRun = true;
      super.encode(buffer);
    }
  }

  /// False until the command is sent, and again once Redis has refused it.
  boolean mayHaveRun() {
    return progress.mayHaveRun;
  }

  /// Whether the real reply was lost with a connection.
  boolean replayed() {
    return progress.replayed;
  }
}
