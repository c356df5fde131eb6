/* Draws each member of a network as a box, or as a frame if it is a network too, and joins their
 * ports by the names of events: first in vectors, and then offers with what accepts them. */
#include "tools/draw/network.h"

#include <stdlib.h>
#include <string.h>

#include "monitor/lang/machine/machine.h"
#include "tools/draw/drawing.h"
#include "tools/draw/rules.h"

struct socket {
  struct port port;
  const struct network_member *member;
  bool is_taken;  /* by a vector or a link */
  bool is_chosen; /* for the one that is being drawn */
};

struct frame {
  struct dot *dot;
  const struct network *network;
  const struct frame *outer;
  size_t *box_count; /* of the whole picture */
  ARRAY(struct socket) sockets;
  port_array shown; /* to the outside */
};

static void fill_frame(struct frame *frame);

static bool is_family(const struct network_member *member) {
  return member->family.variables.count > 0;
}

static void label_member(struct dot_label *label, const struct network_member *member) {
  struct text line = {0};
  if (strcmp(member->name, member->spec ? member->spec->name : member->network->name) != 0)
    vd__text_printf(&line, "%s = ", member->name);
  vd__quote_source(&line, member->span);
  dot_label_take(label, DOT_STRONG, 0, &line);
  label_family(label, 0, &member->family);
  for (size_t i = 0; i < member->relabellings.count; i++)
    label_relabelling(label, &member->relabellings.items[i]);
}

static bool is_inside(const struct frame *frame, const struct network *network) {
  while (frame && frame->network != network)
    frame = frame->outer;
  return frame != NULL;
}

/* A network within itself is a box with no ports. */
static port_array draw_member(const struct frame *frame, const struct network_member *member) {
  struct dot *dot = frame->dot;
  struct dot_label label = {0};
  label_member(&label, member);
  if (member->spec || is_inside(frame, member->network)) {
    const dot_id box = dot_reserve(dot, 1);
    dot_node(dot, box, is_family(member) ? DOT_FAMILY : DOT_MEMBER, &label);
    return member->spec ? ports_of_spec(dot, member->spec, box) : (port_array){0};
  }
  struct frame inner = {dot, member->network, frame, .box_count = frame->box_count};
  dot_begin_group(dot, &label);
  fill_frame(&inner);
  dot_end(dot);
  return inner.shown;
}

static void add_member(struct frame *frame, const struct network_member *member) {
  const port_array own = draw_member(frame, member);
  port_array shown = {0};
  for (size_t i = 0; i < own.count; i++)
    (void)relabel_port(frame->dot, &member->relabellings, own.items[i], NULL, &shown);
  for (size_t i = 0; i < shown.count; i++)
    frame->dot->text.failed |=
        !ARRAY_PUSH(&frame->sockets, (struct socket){shown.items[i], .member = member});
  free(own.items);
  free(shown.items);
}

/* Draws the node of an action that has its partners, with what the network then makes of it. */
static void draw_joint(struct frame *frame, struct port joint, enum dot_shape shape,
                       struct dot_label *label) {
  const bool is_shown = joint.event && relabel_port(frame->dot, &frame->network->relabellings,
                                                    joint, label, &frame->shown);
  dot_node(frame->dot, joint.node, is_shown ? shape : DOT_HIDDEN, label);
}

/* The joint goes below the first, so members stand in the order of the text with their joints
 * between them. */
static void connect_chosen(struct frame *frame, dot_id joint) {
  bool is_first = true;
  for (size_t i = 0; i < frame->sockets.count; i++) {
    struct socket *socket = &frame->sockets.items[i];
    if (!socket->is_chosen)
      continue;
    port_connect(frame->dot, socket->port, joint, is_first);
    socket->is_taken = true;
    is_first = false;
  }
}

static bool takes_part(const struct sync_vector *vector, const struct socket *socket) {
  for (size_t i = 0; i < vector->roles.count; i++)
    if (vector->roles.items[i].action.message == socket->port.event &&
        strcmp(vector->roles.items[i].member, socket->member->name) == 0)
      return true;
  return vector->roles.count == 0 && vector->result.message == socket->port.event;
}

static void draw_vector(struct frame *frame, const struct sync_vector *vector) {
  struct dot_label label = {0};
  label_source(&label, DOT_STRONG, 0, "sync ", vector->result.span);
  label_family(&label, 0, &vector->family);
  for (size_t i = 0; i < vector->roles.count; i++) {
    label_source(&label, DOT_PLAIN, 1, "", vector->roles.items[i].span);
    label_family(&label, 2, &vector->roles.items[i].family);
  }
  const struct port joint = {vector->result.message, .node = dot_reserve(frame->dot, 1)};
  draw_joint(frame, joint, DOT_VECTOR, &label);
  for (size_t i = 0; i < frame->sockets.count; i++)
    frame->sockets.items[i].is_chosen = takes_part(vector, &frame->sockets.items[i]);
  connect_chosen(frame, joint.node);
}

static bool are_partners(const struct socket *one, const struct socket *other) {
  return !one->is_taken && !other->is_taken && one->port.event == other->port.event &&
         one->port.direction != DIRECTION_UNSAID && other->port.direction != DIRECTION_UNSAID &&
         one->port.direction != other->port.direction &&
         (one->member != other->member || is_family(one->member));
}

static bool has_partner(const struct frame *frame, const struct socket *socket) {
  for (size_t i = 0; i < frame->sockets.count; i++)
    if (are_partners(socket, &frame->sockets.items[i]))
      return true;
  return false;
}

static void label_port(struct dot_label *label, struct port port) {
  struct text name = {0};
  port_print(&name, port);
  dot_label_take(label, DOT_PLAIN, 0, &name);
}

/* One link serves all the pairs of an event. */
static void draw_link(struct frame *frame, const struct message *event) {
  const struct port joint = {event, .node = dot_reserve(frame->dot, 1)};
  struct dot_label label = {0};
  label_port(&label, joint);
  draw_joint(frame, joint, DOT_TEXT, &label);
  for (size_t i = 0; i < frame->sockets.count; i++) {
    struct socket *socket = &frame->sockets.items[i];
    socket->is_chosen = socket->port.event == event && has_partner(frame, socket);
  }
  connect_chosen(frame, joint.node);
}

/* It passes through a node only if the network hides or renames it. */
static void pass_on(struct frame *frame, struct port port) {
  const relabelling_array *rules = &frame->network->relabellings;
  size_t rule = 0;
  while (rule < rules->count && rules->items[rule].from.message != port.event)
    rule++;
  if (rule == rules->count) {
    ports_add(frame->dot, &frame->shown, port);
    return;
  }
  const struct port passage = {port.event, port.direction, dot_reserve(frame->dot, 1), false};
  struct dot_label label = {0};
  draw_joint(frame, passage, DOT_TEXT, &label);
  port_connect(frame->dot, port, passage.node, port.direction != DIRECTION_ACCEPT);
}

static void fill_frame(struct frame *frame) {
  const struct network *network = frame->network;
  for (size_t i = 0; i < network->members.count && ++*frame->box_count <= MOST_DRAWN_BOXES; i++)
    add_member(frame, &network->members.items[i]);
  for (size_t i = 0; i < network->vectors.count; i++)
    draw_vector(frame, &network->vectors.items[i]);
  for (size_t i = 0; i < frame->sockets.count; i++)
    if (has_partner(frame, &frame->sockets.items[i]))
      draw_link(frame, frame->sockets.items[i].port.event);
  for (size_t i = 0; i < frame->sockets.count; i++)
    if (!frame->sockets.items[i].is_taken)
      pass_on(frame, frame->sockets.items[i].port);
  free(frame->sockets.items);
}

bool draw_network(struct dot *dot, const struct network *network) {
  struct text line = {0};
  struct dot_label header = {0};
  vd__text_printf(&line, "network %s", network->name);
  if (network->parameters.count > 0)
    vd__fields_print(&line, &network->parameters);
  dot_label_take(&header, DOT_STRONG, 0, &line);

  size_t box_count = 0;
  struct frame frame = {dot, network, .box_count = &box_count};
  dot_begin_group(dot, &header);
  fill_frame(&frame);
  dot_end(dot);
  for (size_t i = 0; i < frame.shown.count; i++)
    if (frame.shown.items[i].direction != DIRECTION_UNSAID)
      port_show(dot, frame.shown.items[i]);
  free(frame.shown.items);
  return box_count <= MOST_DRAWN_BOXES;
}
