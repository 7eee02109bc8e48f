package org.hcasim.fabric;

/** Where a packet can arrive. */
abstract class Node {
  final String name;

  Node(String name) {
    this.name = name;
  }

  abstract void arrive(Packet packet);
}
