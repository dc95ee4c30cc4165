return {
  version = "1.5",
  luaversion = "5.1",
  tiledversion = "1.8.2",
  orientation = "orthogonal",
  renderorder = "right-down",
  width = 10,
  height = 6,
  tilewidth = 16,
  tileheight = 16,
  nextlayerid = 1,
  nextobjectid = 1,
  properties = {},
  tilesets = {
    {
      name = "parts",
      firstgid = 1,
      filename = "parts.tsx"
    }
  },
  layers = {
    {
      type = "tilelayer",
      x = 0,
      y = 0,
      width = 10,
      height = 6,
      id = 1,
      name = "Ground",
      visible = true,
      opacity = 1,
      offsetx = 0,
      offsety = 0,
      parallaxx = 1,
      parallaxy = 1,
      properties = {},
      encoding = "lua",
      data = {
        2147483652, 2, 2, 1, 1, 1, 1, 1, 536870918, 1,
        1, 1, 1, 1, 6, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 2147483654, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1
      }
    },
    {
      type = "group",
      id = 2,
      name = "MyCollisions",
      visible = false,
      opacity = 1,
      offsetx = 16,
      offsety = 0,
      parallaxx = 1,
      parallaxy = 1,
      properties = {},
      layers = {
        {
          type = "tilelayer",
          x = 0,
          y = 0,
          width = 10,
          height = 6,
          id = 3,
          name = "Paint",
          visible = true,
          opacity = 1,
          offsetx = 0,
          offsety = 0,
          parallaxx = 1,
          parallaxy = 1,
          properties = {},
          encoding = "lua",
          data = {
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            1, 0, 0, 0, 0, 0, 0, 0, 0, 1
          }
        },
        {
          type = "objectgroup",
          draworder = "topdown",
          id = 4,
          name = "Shapes",
          visible = true,
          opacity = 1,
          offsetx = 0,
          offsety = 0,
          parallaxx = 1,
          parallaxy = 1,
          properties = {},
          objects = {
            {
              id = 1,
              name = "",
              type = "",
              shape = "rectangle",
              x = 48,
              y = 64,
              width = 32,
              height = 16,
              rotation = 90,
              visible = true,
              properties = {}
            },
            {
              id = 2,
              name = "",
              type = "",
              shape = "ellipse",
              x = 80,
              y = 64,
              width = 32,
              height = 32,
              rotation = 0,
              visible = true,
              properties = {}
            },
            {
              id = 3,
              name = "",
              type = "",
              shape = "polygon",
              x = 128,
              y = 48,
              width = 0,
              height = 0,
              rotation = 0,
              visible = true,
              polygon = {
                { x = 0, y = 0 },
                { x = 16, y = 0 },
                { x = 16, y = 16 },
                { x = 0, y = 12 }
              },
              properties = {}
            },
            {
              id = 4,
              name = "mark",
              type = "",
              shape = "point",
              x = 8,
              y = 8,
              width = 0,
              height = 0,
              rotation = 0,
              visible = true,
              properties = {}
            }
          }
        }
      }
    },
    {
      type = "objectgroup",
      draworder = "topdown",
      id = 5,
      name = "Props",
      visible = true,
      opacity = 1,
      offsetx = 0,
      offsety = 0,
      parallaxx = 1,
      parallaxy = 1,
      properties = {},
      objects = {
        {
          id = 5,
          name = "crate",
          type = "collider",
          shape = "rectangle",
          x = 0,
          y = 48,
          width = 32,
          height = 16,
          rotation = 0,
          gid = 7,
          visible = true,
          properties = {}
        }
      }
    }
  }
}
