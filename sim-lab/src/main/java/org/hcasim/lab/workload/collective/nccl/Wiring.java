package org.hcasim.lab.workload.collective.nccl;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.IntMath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.hcasim.lab.workload.spec.CollectiveSpec.Algorithm;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;

/** The thread blocks of an operation, and the one-way connections between them. */
public final class Wiring {
  /**
   * What is left out because it does the same as what is kept. That holds only where neither the
   * fabric nor the hosts have a limit that rails or nodes share.
   *
   * @param firstRail whether only the channels of each node's first port are kept
   * @param nodes how many are kept; fewer than all only if the chunks circulate
   */
  public record Scope(boolean firstRail, int nodes) {
    public static Scope whole(Communicator job) {
      return new Scope(false, job.nodes());
    }
  }

  /** One end of a connection over the network. {@code gpu} is the one whose proxy serves it. */
  public record Outlet(int node, int gpu, int nic) {}

  /** A connection. If both ends are on one node, it is NVLink or memory, and uses no port. */
  public record Hop(Outlet from, Outlet to) {
    public boolean crossesNetwork() {
      return from.node != to.node;
    }
  }

  /**
   * Threads of a GPU that take a message from each input, and then write one to each output.
   *
   * @param inputs indices into {@link #hops}
   * @param nvlinkBound whether its share of NVLink, and not its own copying, sets its rate
   */
  public record Block(
      int node,
      List<Integer> inputs,
      List<Integer> outputs,
      double bytesPerSecond,
      boolean nvlinkBound) {}

  /** NCCL's ceilings for LL are about this share of those for the other protocols. */
  private static final double LL_COPY_SHARE = 0.15;

  private final Chunking chunking;
  private final Communicator job;
  public final Scope scope;
  private final List<Hop> hops = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();

  public Wiring(Chunking chunking, Scope scope) {
    this.chunking = chunking;
    this.job = chunking.job();
    this.scope = scope;
    if (chunking.algorithm() == null) {
      peers();
      return;
    }
    for (int channel = 0; channel < chunking.channels(); channel++) {
      int nic = channel % job.nics();
      if (nic > 0 && scope.firstRail) {
        continue;
      }
      if (chunking.algorithm() == Algorithm.RING) {
        ring(nic);
      } else {
        // Each port serves both trees.
        tree(nic, channel / job.nics() % 2 == 1);
      }
    }
  }

  /** No more connections than this, known before any is made. */
  public static long mostHops(Chunking chunking) {
    long ranks = chunking.job().ranks();
    return ranks
        * chunking.channels()
        * (chunking.job().spec().op() == Operation.ALLTOALL
            ? ranks - 1
            : chunking.algorithm() == Algorithm.TREE ? 2 : 1);
  }

  public List<Hop> hops() {
    return Collections.unmodifiableList(hops);
  }

  public List<Block> blocks() {
    return Collections.unmodifiableList(blocks);
  }

  /** A ring enters and leaves each node once, by one port. A broadcast's does not close. */
  private void ring(int nic) {
    int ranks = scope.nodes * job.gpus();
    List<Integer> first = List.of();
    if (chunking.circulates()) {
      first = List.of(connect(outlet(scope.nodes - 1, nic), outlet(0, nic)));
    }
    List<Integer> inputs = first;
    for (int place = 0; place < ranks; place++) {
      int node = place / job.gpus();
      List<Integer> outputs =
          place == ranks - 1
              ? first
              : List.of(connect(outlet(node, nic), outlet((place + 1) / job.gpus(), nic)));
      addBlock(node, inputs, outputs, 1, job.gpus() > 1 ? chunking.channels() : 0);
      inputs = outputs;
    }
  }

  /**
   * The GPUs of a node form a chain, whose head is the node's place in the tree. Half of a
   * channel's threads reduce towards the root while the other half broadcast from it.
   */
  private void tree(int nic, boolean second) {
    int ranks = job.ranks();
    ListMultimap<Integer, Integer> upInputs = ArrayListMultimap.create();
    ListMultimap<Integer, Integer> downOutputs = ArrayListMultimap.create();
    int[] up = new int[ranks];
    int[] down = new int[ranks];
    for (int place = 0; place < ranks; place++) {
      int node = place / job.gpus();
      int parentNode = place % job.gpus() > 0 ? node : parent(node, job.nodes(), second);
      if (parentNode < 0) {
        up[place] = connect(outlet(node, nic), outlet(node, nic));
        down[place] = up[place];
        continue;
      }
      int parent = parentNode == node ? place - 1 : parentNode * job.gpus();
      up[place] = connect(outlet(node, nic), outlet(parentNode, nic));
      down[place] = connect(outlet(parentNode, nic), outlet(node, nic));
      upInputs.put(parent, up[place]);
      downOutputs.put(parent, down[place]);
    }
    int sharers = job.gpus() > 1 ? 2 * chunking.channels() : 0;
    for (int place = 0; place < ranks; place++) {
      addBlock(place / job.gpus(), upInputs.get(place), List.of(up[place]), 0.5, sharers);
      addBlock(place / job.gpus(), List.of(down[place]), downOutputs.get(place), 0.5, sharers);
    }
  }

  /**
   * A node's parent, or -1 for the root. The first tree has its root at 0 and the odd nodes as
   * leaves. The second is its mirror image, or for an odd count is shifted by one.
   */
  static int parent(int node, int nodes, boolean second) {
    if (second) {
      boolean mirrors = nodes % 2 == 0;
      int found = parent(mirrors ? nodes - 1 - node : (node + nodes - 1) % nodes, nodes, false);
      return found < 0 ? found : mirrors ? nodes - 1 - found : (found + 1) % nodes;
    }
    int bit = Integer.lowestOneBit(node);
    int above = (node - bit) | (2 * bit);
    return node == 0 ? -1 : above < nodes ? above : node - bit;
  }

  /**
   * All peers run side by side. They start by node distance (x * x + x) / 2, as NCCL lists them.
   */
  private void peers() {
    if (job.spec().op() == Operation.SENDRECV) {
      for (int rank = 0; rank < job.ranks(); rank++) {
        toPeer(rank, (rank + 1) % job.ranks(), 1);
      }
      return;
    }
    int span = IntMath.ceilingPowerOfTwo(job.nodes());
    for (long x = 0; x < span; x++) {
      int distance = (int) ((x * x + x) / 2 % span);
      for (int shift = distance == 0 ? 1 : 0;
          distance < job.nodes() && shift < job.gpus();
          shift++) {
        for (int rank = 0; rank < job.ranks(); rank++) {
          int node = (rank / job.gpus() + distance) % job.nodes();
          toPeer(rank, node * job.gpus() + (rank + shift) % job.gpus(), job.ranks() - 1);
        }
      }
    }
  }

  private void toPeer(int rank, int peer, int peers) {
    int node = rank / job.gpus();
    int peerNode = peer / job.gpus();
    int sends = peers * chunking.channels();
    double threadShare = Math.min(job.peerChannels(), sends) / (2.0 * sends);
    for (int channel = 0; channel < chunking.channels(); channel++) {
      Outlet to = new Outlet(peerNode, peer % job.gpus(), job.nicOf(peer % job.gpus(), channel));
      Outlet own = new Outlet(node, rank % job.gpus(), job.nicOf(rank % job.gpus(), channel));
      Outlet from = job.spec().pxn() && own.nic != to.nic ? new Outlet(node, to.gpu, to.nic) : own;
      if (to.nic == 0 || !scope.firstRail) {
        List<Integer> hop = List.of(connect(from, to));
        addBlock(
            node, List.of(), hop, threadShare, node == peerNode || !from.equals(own) ? sends : 0);
        addBlock(peerNode, hop, List.of(), threadShare, 0);
      }
    }
  }

  private Outlet outlet(int node, int nic) {
    return new Outlet(node, job.gpuOf(nic), nic);
  }

  private int connect(Outlet from, Outlet to) {
    hops.add(new Hop(from, to));
    return hops.size() - 1;
  }

  /** Its GPU's NVLink is divided evenly among {@code nvlinkSharers} blocks; 0 if it uses none. */
  private void addBlock(
      int node,
      List<Integer> inputs,
      List<Integer> outputs,
      double threadShare,
      int nvlinkSharers) {
    double copy =
        threadShare
            * job.copyBytesPerSecond()
            * Tuner.pick(chunking.protocol(), LL_COPY_SHARE, 1, 1);
    double nvlink =
        nvlinkSharers == 0 || outputs.isEmpty()
            ? Double.MAX_VALUE
            : job.usableNvlinkBytesPerSecond()
                / nvlinkSharers
                * Tuner.pick(chunking.protocol(), 0.5, 120.0 / 128, 1);
    blocks.add(
        new Block(
            node,
            List.copyOf(inputs),
            List.copyOf(outputs),
            Math.min(copy, nvlink),
            nvlink < copy));
  }
}
