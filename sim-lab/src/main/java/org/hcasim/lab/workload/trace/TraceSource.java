package org.hcasim.lab.workload.trace;

import com.google.common.collect.Iterators;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Engine;
import org.hcasim.core.Timer;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.kind.Pair;
import org.hcasim.lab.workload.plan.FlowPlacement;
import org.hcasim.lab.workload.receive.IncomingFlow;
import org.hcasim.lab.workload.send.Demand;
import org.hcasim.lab.workload.send.Flow;
import org.hcasim.lab.workload.send.SendGroup;
import org.hcasim.lab.workload.setup.MessageSource;
import org.hcasim.lab.workload.trace.file.TraceFile;
import org.hcasim.lab.workload.trace.file.TraceReader;
import org.hcasim.lab.workload.trace.file.TraceRow;
import org.jspecify.annotations.Nullable;

/**
 * Reads a trace ahead of the run, in control actions, and gives each row to its sender's {@link
 * TraceBacklog}. A pair's QPs take its rows in turn. Only a limited number of rows is held, so
 * reading falls behind if that many are due and not posted.
 */
public final class TraceSource implements MessageSource {
  private static final int MAX_HELD_ROWS = 1 << 16;

  private final Cluster cluster;
  private final Engine engine;
  private final TraceFile file;
  private final long startPs;
  private final Map<Pair, List<Flow>> flows = new HashMap<>();
  private final Map<Pair, Iterator<Flow>> turns = new HashMap<>();
  private final Map<SendGroup, TraceBacklog> backlogs = new HashMap<>();

  /** Does nothing but keep the run going until the next read, which a control action cannot. */
  private final Timer nextRead;

  /** Any host counts it down, and only control actions read it. */
  private final AtomicInteger heldRows = new AtomicInteger();

  private @Nullable TraceReader reader;
  private @Nullable TraceRow upcoming;

  /** Whether a row is due that could not be held. Only control actions change this. */
  private boolean behind;

  public TraceSource(Cluster cluster, TraceFile file, long startPs) {
    this.cluster = cluster;
    this.engine = cluster.engine();
    this.file = file;
    this.startPs = startPs;
    this.nextRead = new Timer(file.senders().get(0).scheduler(), () -> {});
  }

  @Override
  public Demand demand(SendGroup group) {
    return backlogs.computeIfAbsent(group, same -> new TraceBacklog(this, group, startPs));
  }

  @Override
  public void connected(FlowPlacement placement, Flow flow, IncomingFlow incoming) {
    flows.computeIfAbsent(placement.pair(), pair -> new ArrayList<>()).add(flow);
  }

  @Override
  public void start() {
    flows.forEach((pair, ofPair) -> turns.put(pair, Iterators.cycle(ofPair)));
    planAt(startPs, this::open);
  }

  @Override
  public void close() {
    nextRead.stop();
    upcoming = null;
    if (reader != null) {
      reader.close();
    }
  }

  void rowTaken() {
    heldRows.decrementAndGet();
  }

  /** One of this host's backlogs has halved. */
  void roomAt(Host host, long nowPs) {
    if (behind) {
      cluster.control(host, nowPs, this::catchUp);
    }
  }

  private void open() {
    reader = new TraceReader(file);
    upcoming = reader.next();
    read();
  }

  private void catchUp() {
    if (behind) {
      read();
    }
  }

  private void read() {
    while (upcoming != null && heldRows.get() < MAX_HELD_ROWS) {
      deal(upcoming);
      upcoming = Objects.requireNonNull(reader).next();
    }
    behind = upcoming != null && startPs + upcoming.timePs() <= engine.nowPs();
    if (upcoming != null && !behind) {
      planAt(startPs + upcoming.timePs(), this::read);
    }
  }

  private void deal(TraceRow row) {
    Iterator<Flow> turn = turns.get(new Pair(row.from(), row.to()));
    if (turn == null) {
      throw new BadInputException(file.name() + " changed while it was being replayed");
    }
    Flow flow = turn.next();
    if (!flow.hasFailed()) {
      heldRows.incrementAndGet();
      Objects.requireNonNull(backlogs.get(flow.group)).add(flow, row, engine.nowPs());
    }
  }

  private void planAt(long timePs, Runnable action) {
    engine.at(timePs, action);
    nextRead.startAt(timePs);
  }
}
