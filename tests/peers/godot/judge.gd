## Loads each exported scene, compares it with what Maquette says of its document, and plays in it.
extends SceneTree

## How far two places may be apart, in metres.
const NEAR := 0.002

var faults: Array[String] = []
var found: Array[String] = []


func _initialize() -> void:
	var has_failed := false
	await physics_frame
	for case in OS.get_cmdline_user_args():
		faults.clear()
		found.clear()
		await judge("res://" + case)
		has_failed = has_failed or not faults.is_empty()
		var verdict := "ok" if faults.is_empty() else "FAILED"
		print("%s %s: %s" % [verdict, case.get_file(), "; ".join(faults.slice(0, 6) + found)])
	quit(int(has_failed))


func judge(case: String) -> void:
	var scene: Node = load(case + "/scene.tscn").instantiate()
	var info: Dictionary = read_json(case + "/info.json")
	if scene is RigidBody2D:
		scene.freeze = true
	root.add_child(scene)
	await physics_frame
	var nodes := scene.find_children("*", "", true, false)
	compare_counts(nodes, info)
	follow_references(nodes)
	var level := read_json(case + "/expected/ours.json")
	if scene is Node3D:
		compare_places(nodes, level)
		if not nodes.is_empty():
			await compare_with_gltf(scene, case + "/expected/ours.gltf")
		await land_a_body(scene, level)
		await enter_areas(scene, nodes, level)
		await find_paths(scene, level)
	else:
		await land_a_body_in_2d(scene, nodes)
	scene.free()


func read_json(path: String) -> Dictionary:
	if not FileAccess.file_exists(path):
		return {}
	return JSON.parse_string(FileAccess.get_file_as_string(path))


func expect(is_so: bool, fault: String) -> void:
	if not is_so:
		faults.append(fault)


func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func is_entity(node: Node) -> bool:
	return node.has_meta("class") and not node.has_meta("tiled_class") and node.is_in_group(str(node.get_meta("class")))


func compare_counts(nodes: Array[Node], info: Dictionary) -> void:
	var counts := {meshes = 0, triangles = 0, joints = 0, anchors = 0, tiles = 0, entities = 0, rooms = 0}
	for node in nodes:
		if node is MeshInstance3D:
			counts.meshes += 1
			for surface in node.mesh.get_surface_count():
				counts.triangles += node.mesh.surface_get_array_index_len(surface) / 3
		counts.joints += node.get_bone_count() if node is Skeleton3D else 0
		counts.tiles += node.get_used_cells().size() if node is TileMapLayer else 0
		counts.tiles += int(node is Sprite2D and node.get_parent().name == "Tiles")
		counts.anchors += int(node.has_meta("z_offset"))
		counts.entities += int(is_entity(node))
		counts.rooms += int(node.is_in_group("room"))
	for key: String in counts:
		# Shapes and terrain become meshes too, and a node between two joints becomes a bone.
		var may_be_more: bool = key == "joints" or (info.shapes > 0 or info.terrains.size() > 0) and key in ["meshes", "triangles"]
		var is_right: bool = counts[key] == info[key] or may_be_more and counts[key] > info[key]
		expect(is_right, "%d %s, not %d" % [counts[key], key, info[key]])
		if counts[key] > 0:
			found.append("%d %s" % [counts[key], key] + (" (%d)" % info[key] if counts[key] != info[key] else ""))


func follow_references(nodes: Array[Node]) -> void:
	for node in nodes:
		for key in node.get_meta_list():
			var value: Variant = node.get_meta(key)
			for item: Variant in value if value is Array else [value]:
				if item is NodePath and not item.is_empty():
					expect(node.has_node(item), "%s of %s leads nowhere" % [key, node.name])


## Every entity of the level's JSON has a node of its class in its place, which has its fields.
func compare_places(nodes: Array[Node], level: Dictionary) -> void:
	var places := {}
	for record: Dictionary in level.get("entities", []) + level.get("nodes", []):
		places[record.id] = vector(record.position)
	var entities := nodes.filter(is_entity)
	for entity: Dictionary in level.get("entities", []):
		var facing := Quaternion(entity.rotation[0], entity.rotation[1], entity.rotation[2], entity.rotation[3])
		var index := entities.find_custom(func(node: Node3D) -> bool:
			return (node.get_meta("class") == entity["class"]
				and node.global_position.distance_to(places[entity.id]) < NEAR
				and node.global_basis.y.normalized().dot(facing * Vector3.UP) > 0.999
				and absf(node.global_basis.z.normalized().dot(facing * Vector3.BACK)) > 0.999))
		expect(index >= 0, "%s is not in its place" % entity.name)
		if index < 0:
			continue
		var node: Node3D = entities.pop_at(index)
		for key: String in entity.fields:
			if key.is_valid_ascii_identifier() and key not in ["class", "own_model", "inherited_tag"]:
				var is_same := is_same_value(node, node.get_meta(key, NodePath()), entity.fields[key], places)
				expect(is_same, "%s of %s differs" % [key, entity.name])


func is_same_value(node: Node3D, ours: Variant, expected: Variant, places: Dictionary) -> bool:
	match typeof(ours):
		TYPE_ARRAY:
			return ours.size() == expected.size() and range(ours.size()).all(
				func(place: int) -> bool: return is_same_value(node, ours[place], expected[place], places))
		TYPE_NODE_PATH:
			if expected == null or ours.is_empty():
				return expected == null and ours.is_empty()
			return node.get_node(ours).global_position.distance_to(places[expected]) < NEAR
		TYPE_VECTOR3:
			return node.to_global(ours).distance_to(vector(expected)) < NEAR
		TYPE_COLOR:
			return ours.is_equal_approx(Color(expected))
		TYPE_STRING:
			# The path of a file starts from another folder in each export.
			return ours.get_file() == expected.get_file()
	return ours == expected


## Godot's own reading of our glTF has the same meshes in the same places, at rest and in every clip.
func compare_with_gltf(scene: Node3D, path: String) -> void:
	var state := GLTFState.new()
	var reader := GLTFDocument.new()
	state.handle_binary_image = GLTFState.HANDLE_BINARY_DISCARD_TEXTURES
	reader.append_from_file(path, state)
	var twin := reader.generate_scene(state, 120, false, false)
	root.add_child(twin)
	var player: AnimationPlayer = scene.get_node_or_null("AnimationPlayer")
	var twin_player: AnimationPlayer = twin.get_node_or_null("AnimationPlayer")
	var clips := Array(player.get_animation_list() if player else [])
	clips = clips.filter(func(clip: String) -> bool: return twin_player and twin_player.has_animation(clip))
	for clip: String in [""] + clips:
		for one: AnimationPlayer in [player, twin_player] if clip else []:
			one.play(clip)
			one.seek(player.get_animation(clip).length * 0.37, true)
			one.pause()
		await process_frame
		await process_frame
		var boxes := [bounds(scene), bounds(twin)]
		var slack: float = 0.003 * boxes[1].size.length()
		var miss: float = maxf(boxes[0].position.distance_to(boxes[1].position), boxes[0].end.distance_to(boxes[1].end))
		expect(miss <= slack, "its bounds %s are %s, not %s" % [clip, boxes[0], boxes[1]])
	if clips:
		found.append("%d clips" % clips.size())
	twin.free()


## The box around all that is shown, with skinned meshes as their bones have bent them.
func bounds(scene: Node) -> AABB:
	var low := Vector3.INF
	var high := -Vector3.INF
	for node: MeshInstance3D in scene.find_children("*", "MeshInstance3D", true, false):
		for surface in node.mesh.get_surface_count() if node.is_visible_in_tree() else 0:
			if not node.get_active_material(surface).resource_name.begins_with("walkmesh_"):
				for point in world_vertices(node, surface):
					low = low.min(point)
					high = high.max(point)
	return AABB(low, high - low) if low.is_finite() else AABB()


func world_vertices(node: MeshInstance3D, surface: int) -> PackedVector3Array:
	var arrays := node.mesh.surface_get_arrays(surface)
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	if node.skin:
		var skeleton: Skeleton3D = node.get_node(node.skeleton)
		for vertex in points.size():
			var bent := Vector3.ZERO
			for slot in range(4 * vertex, 4 * vertex + 4):
				var bind: int = arrays[Mesh.ARRAY_BONES][slot]
				var name := node.skin.get_bind_name(bind)
				var bone := skeleton.find_bone(name) if name else node.skin.get_bind_bone(bind)
				var matrix := skeleton.get_bone_global_pose(bone) * node.skin.get_bind_pose(bind)
				bent += matrix * points[vertex] * arrays[Mesh.ARRAY_WEIGHTS][slot]
			points[vertex] = bent
	return node.global_transform * points


func new_body(scene: Node, at: Vector3) -> CharacterBody3D:
	var body := CharacterBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	shape.shape.radius = 0.1
	body.add_child(shape)
	body.position = at
	scene.add_child(body)
	return body


## A ball is dropped at the entry point or, with none, over the middle of the scenery. It must come to
## rest on what is drawn there.
func land_a_body(scene: Node3D, level: Dictionary) -> void:
	if scene.find_children("*", "StaticBody3D", true, false).is_empty():
		return
	var box := bounds(scene)
	var start := Vector3(box.get_center().x, box.end.y + 1, box.get_center().z)
	var floor_height := NAN
	for entity: Dictionary in level.get("entities", []):
		if entity["class"] == "player_start":
			start = vector(entity.position) + Vector3.UP
			floor_height = entity.position[1]
	var body := new_body(scene, start)
	for step in 600:
		await physics_frame
		var hit := body.move_and_collide(Vector3.DOWN * box.size.y / 100 + Vector3.DOWN * 0.02)
		if hit:
			expect(not absf(body.position.y - 0.1 - floor_height) > 0.03, "the body lies at %s" % body.position)
			found.append("lands at %.2f m" % (body.position.y - 0.1))
			body.free()
			return
	expect(is_nan(floor_height), "the body fell through the floor")


## Each area notices a body just inside its first corner and under its top, and none over its top.
func enter_areas(scene: Node3D, nodes: Array[Node], level: Dictionary) -> void:
	for entity: Dictionary in level.get("entities", []):
		if not entity.get("area", {}).get("polygons"):
			continue
		var area: Area3D = nodes.filter(func(node: Node) -> bool:
			return node is Area3D and node.global_position.distance_to(vector(entity.position)) < NEAR)[0]
		for corner: Array in entity.area.polygons[0]:
			for above: float in [-0.05, 0.3]:
				var body := new_body(scene, vector(corner) + Vector3.UP * (entity.area.height + above))
				for step in 3:
					await physics_frame
				expect(area.overlaps_body(body) == (above < 0), "%s has the wrong volume" % entity.name)
				body.free()
		found.append("enters " + entity.name.c_escape())


## Godot finds a way from the first triangle to every one that Maquette has connected to it.
func find_paths(scene: Node3D, level: Dictionary) -> void:
	var triangles: Array = level.get("walkmesh", {}).get("triangles", [])
	if triangles.is_empty():
		return
	var map := scene.get_world_3d().navigation_map
	var middle := func(triangle: int) -> Vector3:
		return triangles[triangle].corners.reduce(func(sum: Vector3, corner: int) -> Vector3:
			return sum + vector(level.walkmesh.vertices[corner]) / 3, Vector3.ZERO)
	# The map is built on another thread.
	var region: RID = scene.get_node("Navigation").get_rid()
	while NavigationServer3D.map_get_iteration_id(map) == 0 or NavigationServer3D.map_get_closest_point_owner(map, middle.call(0)) != region:
		await physics_frame
	var reached := {0: true}
	var pending := [0]
	var longest := 0.0
	while pending:
		var triangle: int = pending.pop_back()
		for next: int in triangles[triangle].neighbours:
			if next >= 0 and not reached.has(next):
				reached[next] = true
				pending.append(next)
		var path := NavigationServer3D.map_get_path(map, middle.call(0), middle.call(triangle), true)
		expect(path and path[-1].distance_to(middle.call(triangle)) < 0.05, "no path to triangle %d" % triangle)
		var length := 0.0
		for step in range(1, path.size()):
			length += path[step - 1].distance_to(path[step])
		longest = maxf(longest, length)
	found.append("paths to %d triangles, up to %.1f m" % [reached.size(), longest])


## A small ball is dropped on a prop, or on the first tile that has a collision shape.
func land_a_body_in_2d(scene: Node2D, nodes: Array[Node]) -> void:
	var target := Vector2.INF
	for node in nodes:
		if node is CollisionPolygon2D and node.get_parent() is PhysicsBody2D:
			target = node.to_global(node.polygon[0])
		for cell: Vector2i in node.get_used_cells() if node is TileMapLayer else []:
			var tile: TileData = node.get_cell_tile_data(cell)
			expect(tile != null, "cell %s has no tile" % cell)
			if tile and tile.get_collision_polygons_count(0) > 0 and not target.is_finite():
				target = node.to_global(node.map_to_local(cell) + tile.get_collision_polygon_points(0, 0)[0])
	if not target.is_finite():
		return
	var body := CharacterBody2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	body.add_child(shape)
	body.position = target + Vector2.UP * 2000
	root.add_child(body)
	await physics_frame
	await physics_frame
	expect(body.move_and_collide(Vector2.DOWN * 2005) != null, "the body fell through")
	found.append("lands at %.0f px" % body.position.y)
	body.free()
