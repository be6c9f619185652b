## Saves Godot's picture of each scene. That of a 2D scene is compared with Maquette's own PNG.
extends SceneTree


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	for case in arguments.slice(1):
		var scene: Node = load("res://%s/scene.tscn" % case).instantiate()
		var viewport := SubViewport.new()
		viewport.own_world_3d = true
		viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		viewport.add_child(scene)
		scene.process_mode = Node.PROCESS_MODE_DISABLED
		root.add_child(viewport)
		await process_frame
		if scene is Node3D:
			frame_3d(viewport, scene)
		else:
			frame_2d(viewport, scene)
		await RenderingServer.frame_post_draw
		await RenderingServer.frame_post_draw
		var picture := viewport.get_texture().get_image()
		picture.save_png("%s/%s.png" % [arguments[0], case.get_file()])
		var ours := ProjectSettings.globalize_path("res://%s/expected/ours.png" % case)
		if scene is Node2D and FileAccess.file_exists(ours):
			compare(case.get_file(), picture, Image.load_from_file(ours), viewport.canvas_transform.origin)
		viewport.free()
	quit()


func frame_3d(viewport: SubViewport, scene: Node3D) -> void:
	var box := AABB()
	for mesh: MeshInstance3D in scene.find_children("*", "MeshInstance3D", true, false):
		var own := mesh.global_transform * mesh.get_aabb()
		box = box.merge(own) if box.has_surface() else own
	var camera := Camera3D.new()
	viewport.size = Vector2i(960, 640)
	viewport.add_child(camera)
	camera.fov = 45
	camera.current = true
	var eye := box.get_center() + Vector3(0.5, 0.55, 0.75) * box.size.length()
	camera.look_at_from_position(eye, box.get_center())
	if not scene.has_node("WorldEnvironment"):
		camera.add_child(DirectionalLight3D.new())


func frame_2d(viewport: SubViewport, scene: Node2D) -> void:
	var points: Array[Vector2] = []
	for node in scene.find_children("*", "", true, false):
		if node is Sprite2D:
			var rect: Rect2 = node.global_transform * node.get_rect()
			points.append_array([rect.position, rect.end])
		for cell: Vector2i in node.get_used_cells() if node is TileMapLayer else []:
			points.append(node.to_global(node.map_to_local(cell)))
	var page := Rect2(points[0] if points else Vector2.ZERO, Vector2.ZERO)
	for point in points:
		page = page.expand(point)
	page = page.grow(300)
	viewport.transparent_bg = true
	viewport.size = Vector2i(page.size).mini(8192)
	viewport.canvas_transform = Transform2D(0, -page.position.floor())


## Our picture of a Tiled map starts at the map's origin, and any other is cropped to what it shows.
func compare(name: String, godots: Image, ours: Image, origin: Vector2i) -> void:
	var corner := godots.get_used_rect().position - ours.get_used_rect().position
	var share := minf(difference(godots, ours, origin), difference(godots, ours, corner))
	print("%s %s: %.2f%% of its pixels differ" % ["ok" if share < 5 else "FAILED", name, share])


## The percentage of our picture's pixels that differ from Godot's, in which ours starts at `shift`.
func difference(godots: Image, ours: Image, shift: Vector2i) -> float:
	var area := ours.get_used_rect().intersection(Rect2i(-shift, godots.get_size()))
	var differing := 0
	var samples := 0
	for y in range(area.position.y, area.end.y, 3):
		for x in range(area.position.x, area.end.x, 3):
			var a := ours.get_pixel(x, y)
			var b := godots.get_pixelv(Vector2i(x, y) + shift)
			var miss := Vector4(a.r * a.a - b.r, a.g * a.a - b.g, a.b * a.a - b.b, a.a - b.a)
			differing += int(miss.length() > 0.1)
			samples += 1
	return 100.0 * differing / samples if samples else 100.0
